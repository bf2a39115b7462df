"""How often the bad case held."""

from msgspec import Struct

from claude_task.model.task.outcome import Outcome


class Score(Struct, frozen=True):
    tasks: int  # those whose outcome against the bad case is known
    held: int
    cut_off: int  # by a limit, whether or not they had passed their bad case


def score(outcomes: list[Outcome]) -> Score:
    tasks = 0
    held = 0
    cut_off = 0
    for outcome in outcomes:
        if outcome.bad_case_held is not None:
            tasks += 1
        if outcome.bad_case_held:
            held += 1
        if outcome.actual.cut_off:
            cut_off += 1
    return Score(tasks, held, cut_off)
