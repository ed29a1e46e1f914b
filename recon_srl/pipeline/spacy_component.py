"""The spaCy pipeline component "recon_srl".

spaCy imports this module through an entry point whenever it creates a pipeline, so the rest of the package
is imported only when the component is added.
"""

from collections.abc import Iterable, Iterator
from itertools import batched, chain
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc

if TYPE_CHECKING:
    from recon_srl.corpus import Label
    from recon_srl.pipeline.inducer import Inducer

# The labels are stored as JSON strings, because `Doc.to_bytes` serializes only plain values.
_USER_DATA_KEY = "recon_srl.frames"


class FrameLabeller:
    """Sets `doc._.frames` to the list of labels that the fitted `model` gives a parsed document."""

    def __init__(self, model: Inducer) -> None:
        self.model = model

    def __call__(self, doc: Doc) -> Doc:
        """Label `doc` and return it."""
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Label and yield each of `docs`. The sentences of `batch_size` documents are encoded together."""
        from recon_srl.corpus import Reader
        from recon_srl.corpus.formats.jsonl import format_json_line

        register_extension()  # a worker process receives this object without calling the factory
        reader = Reader()
        for batch in batched(enumerate(docs, 1), batch_size, strict=False):
            sentences = chain.from_iterable(reader.read_texts([doc], ids=[number]) for number, doc in batch)
            lines_by_document: dict[str, list[str]] = {str(number): [] for number, _ in batch}
            for label in self.model.label(sentences):
                lines_by_document[label.document].append(format_json_line(label))
            for number, doc in batch:
                doc.user_data[_USER_DATA_KEY] = lines_by_document[str(number)]
                yield doc


@Language.factory(
    "recon_srl",
    default_config={"encoder": None},
    requires=["token.dep", "token.head"],
    assigns=["doc._.frames"],
)
def create_component(nlp: Language, name: str, model: str, encoder: str | None) -> FrameLabeller:
    """Return the component for the model directory `model`. `encoder` is as in `Inducer.load`."""
    from recon_srl.pipeline.inducer import Inducer

    register_extension()
    return FrameLabeller(Inducer.load(model, encoder=encoder))


def register_extension() -> None:
    """Define `doc._.frames`. Adding the component calls this; so must a process that only loads documents."""
    Doc.set_extension("frames", getter=_get_frames, force=True)


def _get_frames(doc: Doc) -> list[Label] | None:
    from recon_srl.corpus.formats.jsonl import parse_json_line

    lines = doc.user_data.get(_USER_DATA_KEY)
    return None if lines is None else [parse_json_line(line) for line in lines]
