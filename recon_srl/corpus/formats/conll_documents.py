"""The documents of a CoNLL file: `# newdoc` comments, and offsets into the joined `# text` comments."""

import re
from dataclasses import replace

from recon_srl.common.errors import InputError
from recon_srl.corpus.sentence import AnnotatedSentence, Document
from recon_srl.corpus.source import Block

# "doc-name" is the convention of the Turku treebanks.
_NEWDOC_PATTERN = re.compile(r"#\s*newdoc(?:[\s_]+id\b\s*=?(.*)|\s*=(.*)|\s*)|# doc-name:(.*)", re.IGNORECASE)
_TEXT_PATTERN = re.compile(r"#\s*text\s*=(.*)")


class DocumentTracker:
    """Follows the blocks of one file in order, and assigns each sentence to its document.

    A document's text is its sentences' texts, each followed by a space unless it ends in SpaceAfter=No.
    """

    def __init__(self) -> None:
        self._document: Document | None = None  # None stands for the file
        self._document_count = 0
        self._position = 0  # of the next sentence in the document's text
        self._comment_text = ""

    def read_comments(self, block: Block) -> None:
        """Read the `# newdoc` and `# text` comments of `block`."""
        self._comment_text = ""
        for line in block.lines:
            if not line.startswith("#"):
                break
            if match := _TEXT_PATTERN.match(line):
                self._comment_text = match[1].strip()
            elif match := _NEWDOC_PATTERN.fullmatch(line):
                self._document_count += 1
                self._document = Document("".join(match.groups("")).strip() or str(self._document_count))
                self._position = 0

    def assign_document(
        self, block: Block, item: AnnotatedSentence | InputError
    ) -> AnnotatedSentence | InputError:
        """Return `item`, built from `block`, with its document, and offsets if `# text` matches its words."""
        start = self._position
        text = self._comment_text or ("" if isinstance(item, InputError) else item.sentence.text)
        self._position += len(text) + _has_space_after(block)
        if isinstance(item, InputError):
            return item
        offsets = item.sentence.offsets if item.sentence.text == self._comment_text else ()
        if not offsets and self._document is None:
            return item
        document_offsets = tuple([(start + left, start + right) for left, right in offsets])
        return item._replace(
            sentence=replace(item.sentence, document=self._document, document_offsets=document_offsets)
        )


def _has_space_after(block: Block) -> bool:
    """Return False if the last word of `block`, or the multiword token that ends with it, has no space."""
    last_id = ""
    for line in reversed(block.lines):
        row_id = line.partition("\t")[0].strip()
        if not last_id and row_id.isdigit():
            last_id = row_id
        if last_id and (row_id == last_id or row_id.endswith(f"-{last_id}")) and "SpaceAfter=No" in line:
            return False
        if last_id and "-" in row_id:
            break
    return True
