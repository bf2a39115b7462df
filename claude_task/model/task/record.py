"""The base of every record that is stored."""

from typing import Annotated

from msgspec import Meta, Struct

# A stored figure outside its bounds is damage too, and would otherwise fail far from its cause.
LARGEST = 10**11
type Amount = Annotated[float, Meta(ge=0, le=LARGEST)]
type Positive = Annotated[float, Meta(ge=1e-12, le=LARGEST)]
type Tally = Annotated[int, Meta(ge=0, le=LARGEST)]
type AtLeastOne = Annotated[int, Meta(ge=1, le=LARGEST)]
type Time = Amount  # epoch seconds


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """A field that we do not know is damage. Ignoring it would silently turn a figure into its default."""
