"""When `install` last ran, and what would make it worth running again. The status line reads this."""

import os
from typing import NamedTuple

from claude_task.store import files
from claude_task.store.home import Home, pin_path

# Raise this whenever `install` would write something new: a hook, a rule, the plugin or the instructions.
# The plugin's relay.js has the same number.
WIRING = 3


class Stamp(NamedTuple):
    at: float
    wiring: int = WIRING
    next_client: list[int] = []  # the first client version for which there is more to wire

    def is_outdated(self, client: tuple[int, ...]) -> bool:
        if self.wiring < WIRING:
            return True
        return bool(self.next_client) and list(client) >= self.next_client


def load_stamp(home: Home) -> Stamp | None:
    """None where `install` has not run."""
    stamp = files.load(stamp_path(home), lambda fields: Stamp(**fields))
    if stamp is None and os.path.exists(pin_path(home.claude)):
        return Stamp(at=os.path.getmtime(pin_path(home.claude)), wiring=1)  # the first release left none
    return stamp


def save_stamp(home: Home, stamp: Stamp) -> None:
    files.save(stamp_path(home), stamp._asdict())


def stamp_path(home: Home) -> str:
    return os.path.join(home.installed, "stamp.json")
