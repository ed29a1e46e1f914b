"""Writers of a lexicon in the formats of other tools."""
