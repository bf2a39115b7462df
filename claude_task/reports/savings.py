"""Changes of habit, each priced on what this user really did. They overlap, so they do not add up."""

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.conversation import COMPACTED_CONTEXT, SUMMARY_TOKENS
from claude_task.model.cost.load import Cost, added
from claude_task.model.cost.prices import FAMILIES, Tokens
from claude_task.model.cost.responses import Response, same_terms, total_tokens
from claude_task.model.cost.tariff import Tariff
from claude_task.reports.audit import Audit

# What the advice proposes, in tokens.
COMPACT_AT = 100_000
SHORT_REPORT = 1_000


class Saving(Struct, frozen=True):
    change: str
    saved: Cost


def best_savings(responses: list[Response], audit: Audit, tariff: Tariff, most: int = 3) -> list[Saving]:
    main = []
    for turns in audit.turns.values():
        main += turns
    explorers = []
    workers = []
    for run in audit.runs:
        if run[0].agent_type == "Explore":
            explorers += run
        else:
            workers += run
    savings = [
        Saving("delegate", audit.after["switch"].rewriting.plus(audit.after["switch_back"].rewriting)),
        Saving("clear_after_break", _clearing(audit.turns["idle"], tariff)),
        Saving("compact_sooner", _compacting_sooner(main, tariff)),
        Saving("explore_on_haiku", _moved_down(explorers, "haiku", tariff)),
        Saving("agents_on_sonnet", _moved_down(workers, "sonnet", tariff)),
        Saving("main_on_sonnet", _moved_down(main, "sonnet", tariff)),
        Saving("short_reports", _shorter_reports(audit)),
        Saving("no_fast_mode", _standard_speed(responses, tariff)),
    ]
    savings.sort(key=lambda saving: saving.saved.usd, reverse=True)
    return [saving for saving in savings[:most] if saving.saved.usd > 0]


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


def _clearing(turns_after_breaks: list[Response], tariff: Tariff) -> Cost:
    """What those turns wrote beyond a fresh conversation with a short hand-over."""
    saved = []
    for turn in turns_after_breaks:
        written = Tokens(input=turn.input, write_5m=turn.write_5m, write_1h=turn.write_1h)
        needless_share = max(0, 1 - COMPACTED_CONTEXT / (turn.uncached or 1))
        saved.append(tariff.charge(turn, written).times(needless_share))
    return added(saved)


def _compacting_sooner(main: list[Response], tariff: Tariff) -> Cost:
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


def _shorter_reports(audit: Audit) -> Cost:
    saved = []
    for returned in audit.returns:
        if returned.tokens > SHORT_REPORT:
            saved.append(returned.cost.times(1 - SHORT_REPORT / returned.tokens))
    return added(saved)


def _standard_speed(responses: list[Response], tariff: Tariff) -> Cost:
    fast = []
    standard = []
    for response in responses:
        if response.fast:
            fast.append(response)
            standard.append(replace(response, fast=False))
    return Cost(usd=tariff.total(fast).usd - tariff.total(standard).usd)
