"""Changes of habit, each priced on what this user really did. They overlap, so they do not add up."""

from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.conversation import COMPACTED_CONTEXT, SUMMARY_TOKENS
from claude_task.model.cost.cost import Cost, added
from claude_task.model.cost.names import FAMILIES
from claude_task.model.cost.prices import Tokens
from claude_task.model.cost.responses import Response, agent_runs, grouped, same_terms, total_tokens
from claude_task.model.cost.tariff import Tariff
from claude_task.reports.audit import Audit, summarise

# What the advice proposes, in tokens.
COMPACT_AT = 100_000
SHORT_REPORT = 1_000


class Case(Struct, frozen=True):
    """One place where a change would have saved: a session, a prompt in one, or a type of subagent."""

    saved: Cost
    session: str | None = None
    agent_type: str | None = None
    agents: int = 0  # of that type
    at: float = 0  # of a prompt


class Saving(Struct, frozen=True):
    change: str
    saved: Cost
    cases: list[Case]  # the largest first


def find_savings(sums: list[Response], audit: Audit, tariff: Tariff) -> list[Saving]:
    """The largest first. `sums` are the breakdown's."""
    explorers = []
    workers = []
    for run in agent_runs(sums):
        if run[0].agent_type == "Explore":
            explorers.append(run)
        else:
            workers.append(run)
    main = [response for response in sums if response.is_main_turn]
    fast = [response for response in sums if response.fast]
    cases_by_change = {
        "delegate": _in_sessions(_by_session(audit.switches), _staying_on_one_model, tariff),
        "clear_after_break": _cold_prompts(audit.turns["idle"], tariff),
        "compact_sooner": _in_sessions(audit.conversations, compacting_sooner, tariff),
        "explore_on_haiku": _agents_moved_down(explorers, "haiku", tariff),
        "agents_on_sonnet": _agents_moved_down(workers, "sonnet", tariff),
        "main_on_sonnet": _in_sessions(_by_session(main), _on_sonnet, tariff),
        "short_reports": _shorter_reports(audit),
        "no_fast_mode": _in_sessions(_by_session(fast), _standard_speed, tariff),
    }
    savings = []
    for change, cases in cases_by_change.items():
        gains = [case for case in cases if case.saved.usd > 0]
        if gains:
            gains.sort(key=attrgetter("saved.usd"), reverse=True)
            savings.append(Saving(change, added(case.saved for case in gains), gains))
    return sorted(savings, key=attrgetter("saved.usd"), reverse=True)


def _by_session(responses: list[Response]) -> dict[str, list[Response]]:
    return grouped(responses, attrgetter("session"))


def _in_sessions(
    sessions: dict[str, list[Response]], saved_on: Callable[[list[Response], Tariff], Cost], tariff: Tariff
) -> list[Case]:
    cases = []
    for session, turns in sessions.items():
        cases.append(Case(saved_on(turns, tariff), session=session))
    return cases


def _agents_moved_down(runs: list[list[Response]], family: str, tariff: Tariff) -> list[Case]:
    saved_by_type = defaultdict(list)
    for run in runs:
        saved = _moved_down(run, family, tariff)
        if saved.usd > 0:
            saved_by_type[run[0].agent_type].append(saved)
    return _by_agent_type(saved_by_type)


def _by_agent_type(saved_by_type: dict[str, list[Cost]]) -> list[Case]:
    cases = []
    for agent_type, saved in saved_by_type.items():
        cases.append(Case(added(saved), agent_type=agent_type, agents=len(saved)))
    return cases


def _staying_on_one_model(turns_after_switches: list[Response], tariff: Tariff) -> Cost:
    return summarise(turns_after_switches, tariff).rewriting


def _on_sonnet(turns: list[Response], tariff: Tariff) -> Cost:
    return _moved_down(turns, "sonnet", tariff)


def _moved_down(responses: list[Response], family: str, tariff: Tariff) -> Cost:
    """The same tokens on the newest model of a cheaper family."""
    saved = []
    for batch in same_terms(responses):
        current_family = tariff.prices[batch[0].model].family
        if FAMILIES.index(current_family) > FAMILIES.index(family):
            tokens = total_tokens(batch)
            cheaper = tariff.charge(replace(batch[0], model=family), tokens)
            saved.append(tariff.charge(batch[0], tokens).minus(cheaper))
    return added(saved)


def _cold_prompts(turns_after_breaks: list[Response], tariff: Tariff) -> list[Case]:
    """What those turns wrote beyond a fresh conversation with a short hand-over."""
    cases = []
    for turn in turns_after_breaks:
        if turn.uncached > COMPACTED_CONTEXT:
            written = Tokens(input=turn.input, write_5m=turn.write_5m, write_1h=turn.write_1h)
            saved = tariff.charge(turn, written).times(1 - COMPACTED_CONTEXT / turn.uncached)
            cases.append(Case(saved, session=turn.session, at=turn.at))
    return cases


def compacting_sooner(main: list[Response], tariff: Tariff) -> Cost:
    """Long turns would re-read a context between the two marks, and pay for the extra compactions."""
    long_warm_turns = []
    for turn in main:
        if turn.context > COMPACT_AT and turn.cache_read > turn.uncached:
            long_warm_turns.append(turn)
    one_compaction = Tokens(write_1h=COMPACTED_CONTEXT, cache_read=COMPACT_AT, output=SUMMARY_TOKENS)
    saved = Cost()
    for batch in same_terms(long_warm_turns):
        tokens = total_tokens(batch)
        excess_reads = tokens.cache_read - len(batch) * (COMPACT_AT + COMPACTED_CONTEXT) / 2
        compactions = (tokens.input + tokens.write_5m + tokens.write_1h) / (COMPACT_AT - COMPACTED_CONTEXT)
        saved = saved.plus(tariff.charge(batch[0], Tokens(cache_read=excess_reads)))
        saved = saved.minus(tariff.charge(batch[0], one_compaction).times(compactions))
    return saved


def _shorter_reports(audit: Audit) -> list[Case]:
    saved_by_type = defaultdict(list)
    for returned in audit.returns:
        if returned.tokens > SHORT_REPORT:
            saved_by_type[returned.agent_type].append(returned.cost.times(1 - SHORT_REPORT / returned.tokens))
    return _by_agent_type(saved_by_type)


def _standard_speed(fast: list[Response], tariff: Tariff) -> Cost:
    standard = [replace(response, fast=False) for response in fast]
    return Cost(usd=tariff.total(fast).usd - tariff.total(standard).usd)
