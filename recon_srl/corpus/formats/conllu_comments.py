"""The comments that Universal Dependencies requires of a CoNLL-U file: newdoc, sent_id and text."""

import re
from collections.abc import Sequence

from recon_srl.corpus.formats.conll_table import collapse_whitespace
from recon_srl.corpus.id_counts import IdCounter
from recon_srl.corpus.sentence import Sentence

_NEWDOC_PATTERN = re.compile(r"#\s*newdoc\b")
_SENT_ID_PATTERN = re.compile(r"#\s*sent_id(\s*=|\s|$)")
_TEXT_PATTERN = re.compile(r"#\s*text\s*=")


class CommentCompleter:
    """Completes the comments of the successive sentences of one output file. Call `close` afterwards."""

    def __init__(self) -> None:
        self._id_counter = IdCounter()
        self._previous_sentence: Sentence | None = None

    def complete_comments(self, sentence: Sentence, comments: Sequence[str]) -> list[str]:
        """Return `comments` with the text of `sentence`, a unique id, and newdoc if it starts a document."""
        document_id = sentence.document.id if sentence.document else sentence.file
        default_id = re.sub(r"[\s/]+", "_", f"{document_id or 's'}-{sentence.number}")
        sent_id = self._reserve_id("_".join((sentence.sent_id or default_id).split()))
        text = " ".join(sentence.text.splitlines()).strip() or " ".join(word.form for word in sentence.words)
        if not sentence.source:  # the forms are written with single spaces
            text = collapse_whitespace(text)
        lines = _replace_comment(comments, _TEXT_PATTERN, f"# text = {text}", len(comments))
        text_index = lines.index(f"# text = {text}")
        lines = _replace_comment(lines, _SENT_ID_PATTERN, f"# sent_id = {sent_id}", text_index)
        is_new_document = _starts_document(sentence, self._previous_sentence)
        if is_new_document and document_id and not any(map(_NEWDOC_PATTERN.match, lines)):
            lines.insert(0, f"# newdoc id = {collapse_whitespace(document_id)}")
        self._previous_sentence = sentence
        return lines

    def close(self) -> None:
        """Delete the temporary database of ids."""
        self._id_counter.close()

    def _reserve_id(self, sent_id: str) -> str:
        """Return `sent_id`, with a suffix such as "-2" if it is already used."""
        while (use_count := self._id_counter.count_id(sent_id)) > 1:
            sent_id = f"{sent_id}-{use_count}"
        return sent_id


def _starts_document(sentence: Sentence, previous: Sentence | None) -> bool:
    """Return True if `sentence` is not in the document of `previous`, even if the two have the same id."""
    if previous is None or sentence.file != previous.file:
        return True
    if not sentence.document or not previous.document:
        return sentence.document is not previous.document
    offsets, previous_offsets = sentence.document_offsets, previous.document_offsets
    has_restarted = bool(offsets and previous_offsets) and offsets[0][0] <= previous_offsets[-1][0]
    return sentence.document.id != previous.document.id or has_restarted


def _replace_comment(
    comments: Sequence[str], pattern: re.Pattern[str], replacement: str, default_index: int
) -> list[str]:
    """Return `comments` with `replacement` for those that match `pattern`, else at `default_index`."""
    index = next((i for i, comment in enumerate(comments) if pattern.match(comment)), default_index)
    return [*comments[:index], replacement, *(line for line in comments[index:] if not pattern.match(line))]
