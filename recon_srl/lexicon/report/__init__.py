"""The HTML views of a lexicon: the report and the notebook tables."""
