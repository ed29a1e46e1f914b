"""The named data sets, and how they are downloaded and built."""
