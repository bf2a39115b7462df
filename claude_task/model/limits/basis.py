"""What the week's forecast takes from the account's past."""

from typing import NamedTuple

USUAL_WEEK = 60  # points, before any week is known: a plan is bought to be used, with some room to spare


class Basis(NamedTuple):
    usual: float = USUAL_WEEK
    dropped_at: float = 0  # when the meter last fell in mid-week
    dropped_to: float = 0
