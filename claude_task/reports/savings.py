"""Changes of habit, each priced on what this user really did. They overlap, so they do not add up."""

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.load import Cost, added
from claude_task.model.cost.prices import FAMILIES, Tokens
from claude_task.model.cost.responses import Response, same_terms, total_tokens
from claude_task.model.cost.tariff import Tariff
from claude_task.model.forecast.forecaster import COMPACTED_CONTEXT, SUMMARY_TOKENS
from claude_task.reports.audit import Audit

COMPACT_AT = 100_000
SHORT_REPORT = 1_000


class Saving(Struct, frozen=True):
    change: str
    saved: Cost


def best_savings(responses: list[Response], audit: Audit, tariff: Tariff, most: int = 3) -> list[Saving]:
    main = [turn for turns in audit.turns.values() for turn in turns]
    explorers = [response for run in audit.runs if run[0].agent_type == "Explore" for response in run]
    workers = [response for run in audit.runs if run[0].agent_type != "Explore" for response in run]
    fast = [response for response in responses if response.fast]
    saved = {
        "delegate": audit.after["switch"].rewriting.plus(audit.after["switch_back"].rewriting),
        "clear_after_break": added(_rewritten_history(turn, tariff) for turn in audit.turns["idle"]),
        "compact_sooner": _compacting_sooner(main, tariff),
        "explore_on_haiku": _moved_down(explorers, "haiku", tariff),
        "agents_on_sonnet": _moved_down(workers, "sonnet", tariff),
        "main_on_sonnet": _moved_down(main, "sonnet", tariff),
        "short_reports": added(
            r.cost.times(1 - SHORT_REPORT / r.tokens) for r in audit.returns if r.tokens > SHORT_REPORT
        ),
        "no_fast_mode": Cost(tariff.total(fast).usd - tariff.total(replace(r, fast=False) for r in fast).usd),
    }
    ranked = sorted(saved.items(), key=lambda item: -item[1].usd)
    return [Saving(change, cost) for change, cost in ranked[:most] if cost.usd > 0]


def _moved_down(responses: list[Response], family: str, tariff: Tariff) -> Cost:
    """The same tokens on the newest model of a cheaper family."""
    return added(
        tariff.charge(batch[0], tokens := total_tokens(batch)).minus(
            tariff.charge(replace(batch[0], model=family), tokens)
        )
        for batch in same_terms(responses)
        if FAMILIES.index(tariff.prices[batch[0].model].family) > FAMILIES.index(family)
    )


def _rewritten_history(turn: Response, tariff: Tariff) -> Cost:
    """What a turn wrote beyond a fresh conversation with a short hand-over."""
    share = max(0, 1 - COMPACTED_CONTEXT / (turn.uncached or 1))
    return tariff.charge(turn, Tokens(turn.input, turn.write_5m, turn.write_1h)).times(share)


def _compacting_sooner(main: list[Response], tariff: Tariff) -> Cost:
    """Long turns would re-read a context between the two marks, and pay for the extra compactions."""
    saved = Cost()
    for batch in same_terms(
        turn for turn in main if turn.context > COMPACT_AT and turn.cache_read > turn.uncached
    ):
        tokens = total_tokens(batch)
        excess = tokens.cache_read - len(batch) * (COMPACT_AT + COMPACTED_CONTEXT) / 2
        compactions = (tokens.input + tokens.write_5m + tokens.write_1h) / (COMPACT_AT - COMPACTED_CONTEXT)
        each = tariff.charge(
            batch[0], Tokens(write_1h=COMPACTED_CONTEXT, cache_read=COMPACT_AT, output=SUMMARY_TOKENS)
        )
        saved = saved.plus(tariff.charge(batch[0], Tokens(cache_read=excess))).minus(each.times(compactions))
    return saved
