"""Input size limits, which prevent a file from exhausting memory or time."""

MAX_WORDS = 5_000  # per sentence
MAX_DEPTH = 500  # of a dependency tree
MAX_BLOCK_LINES = 4 * MAX_WORDS  # allows for comments, multiword tokens and empty nodes
MAX_LINE_CHARACTERS = 10_000_000  # raw text can have an entire book on one line
MAX_MARKUP_CHARACTERS = 20_000_000  # per HTML or Markdown file, which is held in memory
MAX_PASSAGE_CHARACTERS = 20_000  # per parser input; longer paragraphs are split
MAX_PASSAGE_BYTES = 49_149  # per parser input, in UTF-8: the limit of Sudachi, the Japanese tokenizer
