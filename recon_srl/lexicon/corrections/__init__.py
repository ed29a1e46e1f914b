"""The corrections file, and the edits that it makes to a lexicon."""
