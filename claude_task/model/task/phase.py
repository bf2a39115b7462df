"""A task's phases, and every way from one to another."""

from typing import Literal

# "unapproved" is work that went ahead with no yes.
type Phase = Literal["running", "asking", "refused", "unapproved", "parked"]
type Transition = Literal["fit", "ask", "refuse", "approve", "press_on", "park"]
type State = Literal["running", "asking", "parked", "refused"]  # as users read it

_JUDGED: dict[Transition, Phase] = {"fit": "running", "ask": "asking", "refuse": "refused"}
_DECIDED: dict[Transition, Phase] = {"approve": "running", "park": "parked"}

TRANSITIONS: dict[Phase, dict[Transition, Phase]] = {
    "running": _JUDGED | _DECIDED,
    "asking": _JUDGED | _DECIDED | {"press_on": "unapproved"},
    "refused": _JUDGED | _DECIDED | {"press_on": "unapproved"},
    "unapproved": _JUDGED | _DECIDED,
    "parked": _JUDGED,  # it leaves only by a fresh verdict
}


def state_of(phase: Phase) -> State:
    if phase == "unapproved":
        return "running"
    return phase
