"""Brings a record that an earlier release stored up to today's format, as it is read.

Nothing is rewritten in bulk, so a kill cannot leave a folder half migrated. To change a format, raise
`FORMAT` in files.py, and add a file here with a function for each kind of record that changed.
"""

from claude_task.store.files import Fields
from claude_task.store.migrations import from_1, from_2

MIGRATIONS = {1: from_1.CHANGES, 2: from_2.CHANGES}  # by the format that they start from


def migrated(fields: Fields, kind: str, version: int) -> Fields:
    if version not in MIGRATIONS:
        raise ValueError(f"there never was a format {version}")
    for start, changes in MIGRATIONS.items():
        if start >= version and kind in changes:
            changes[kind](fields)
    return fields
