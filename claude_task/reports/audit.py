"""The cache audit: what makes a conversation be written again, and what subagents cost on the side."""

from collections import defaultdict
from itertools import pairwise
from statistics import median

from msgspec import Struct

from claude_task.model.cost.cost import Cost, added
from claude_task.model.cost.prices import Tokens
from claude_task.model.cost.responses import Response, agent_runs, grouped, same_terms, total_tokens
from claude_task.model.cost.tariff import Tariff
from claude_task.reports.agent_overhead import Return, StartUps, returns, start_ups

CAUSES = ("switch", "switch_back", "idle", "compaction", "subagent", "ordinary")


class TurnGroup(Struct, frozen=True):
    count: int
    median_rewritten: float | None  # as a share of the conversation
    cost: Cost
    rewriting: Cost  # the part of `cost` that a warm cache would have saved


class Audit(Struct, frozen=True):
    conversations: dict[str, list[Response]]  # the main turns of each session
    turns: dict[str, list[Response]]
    own_turns: list[Response]  # they only called us; one that did other work too would have been taken anyway
    tariff: Tariff
    calls: int
    calls_without_model: int
    start_ups: dict[str, StartUps]  # by the gap since the session's previous subagent started
    returns: list[Return]

    @property
    def switches(self) -> list[Response]:
        return self.turns["switch"] + self.turns["switch_back"]

    def after(self) -> dict[str, TurnGroup]:
        """On demand, since it takes a pass over every turn, and the brief report has no use for it."""
        return _summarise_each(self.turns, self.tariff)

    def switches_to(self) -> dict[str, TurnGroup]:
        by_model = grouped(self.switches, lambda turn: self.tariff.prices[turn.model].model)
        return _summarise_each(by_model, self.tariff)


def audit(responses: list[Response], tariff: Tariff) -> Audit:
    conversations: dict[str, list[Response]] = defaultdict(list)
    in_agents = []
    named_a_model = []
    own_turns = []
    for response in responses:  # one pass, since there are many
        if response.agent:
            in_agents.append(response)
        elif response.kind == "turn":
            conversations[response.session].append(response)
        if response.launches:
            named_a_model += [named for _, named in response.launches]
        if response.runs_us and not response.runs_others:
            own_turns.append(response)

    turns: dict[str, list[Response]] = {cause: [] for cause in CAUSES}
    for conversation in conversations.values():
        _sort_by_cause(conversation, tariff, into=turns)
    runs = agent_runs(in_agents)
    return Audit(
        conversations=conversations,
        turns=turns,
        own_turns=own_turns,
        tariff=tariff,
        calls=len(named_a_model),
        calls_without_model=named_a_model.count(False),
        start_ups=start_ups(runs),
        returns=returns(runs, conversations, tariff),
    )


def return_cost(cache_audit: Audit) -> Cost:
    return added(returned.cost for returned in cache_audit.returns)


def _sort_by_cause(conversation: list[Response], tariff: Tariff, into: dict[str, list[Response]]) -> None:
    """Each turn after the first, by what came before it."""
    prices = tariff.prices
    models_left = set()
    cache_seconds = 300
    for previous, turn in pairwise(conversation):
        if previous.write_1h:
            cache_seconds = 3600
        elif previous.write_5m:
            cache_seconds = 300

        if turn.model != previous.model and prices[turn.model] != prices[previous.model]:
            models_left.add(prices[previous.model])
            cause = "switch_back" if prices[turn.model] in models_left else "switch"
        elif turn.after_compaction:
            cause = "compaction"
        elif turn.at - previous.at > cache_seconds:
            cause = "idle"
        elif previous.launches:
            cause = "subagent"
        else:
            cause = "ordinary"
        into[cause].append(turn)


def _summarise_each(groups: dict[str, list[Response]], tariff: Tariff) -> dict[str, TurnGroup]:
    return {name: summarise(turns, tariff) for name, turns in groups.items()}


def summarise(turns: list[Response], tariff: Tariff) -> TurnGroup:
    cost = Cost()
    cost_if_warm = Cost()
    for batch in same_terms(turns):
        tokens = total_tokens(batch)
        all_cached = Tokens(cache_read=sum(tokens) - tokens.output, output=tokens.output)
        cost = cost.plus(tariff.charge(batch[0], tokens))
        cost_if_warm = cost_if_warm.plus(tariff.charge(batch[0], all_cached))
    median_rewritten = None
    if turns:  # a comprehension, for speed
        median_rewritten = median([1 - turn.cache_read / (turn.context or 1) for turn in turns])
    return TurnGroup(len(turns), median_rewritten, cost, rewriting=cost.minus(cost_if_warm))
