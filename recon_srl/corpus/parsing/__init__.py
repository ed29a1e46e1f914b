"""Dependency parsing with spaCy, for the formats that have no trees."""
