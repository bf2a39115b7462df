"""The base of every record that is stored."""

from msgspec import Struct


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """A field that we do not know is damage. Ignoring it would silently turn a figure into its default."""
