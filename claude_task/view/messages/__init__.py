"""The catalogue: every message that people or Claude read, one file for each subject."""
