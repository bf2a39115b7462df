"""Other ways to do a task that does not fit, each run through the same model."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from math import ceil
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.prices import FAMILIES
from claude_task.model.decision.judged_plan import JudgedPlan, judge_plan
from claude_task.model.decision.verdict import MILDEST_FIRST, Situation, after_resets
from claude_task.model.forecast.forecaster import COMPACTED_CONTEXT, FRESH_CONTEXT, Agent, Forecaster, Plan
from claude_task.model.live import cache_seconds

MOST_SHOWN = 3
Kind = Literal[
    "agent_model", "agents", "compact", "turns", "minutes", "model", "clear", "wait", "turns_alone"
]


class Alternative(Struct, frozen=True):
    kind: Kind
    value: float | str | None
    judged: JudgedPlan


def alternatives(forecaster: Forecaster, situation: Situation, asked: JudgedPlan) -> list[Alternative]:
    """The best few with a milder verdict. Among equals, those that change the work least come first."""
    if asked.decision.proceed:
        return []
    best: dict[Kind, Alternative] = {}
    search = _Search(forecaster, situation, asked)
    milder = [found for found in search.candidates() if _severity(found.judged) < _severity(asked)]
    if asked.plan.agents and all(_severity(found.judged) for found in milder):
        milder += search.last_resort()
    for found in milder:
        if found.kind not in best or _severity(found.judged) < _severity(best[found.kind].judged):
            best[found.kind] = found
    return sorted(best.values(), key=lambda found: _severity(found.judged))[:MOST_SHOWN]


def _severity(judged: JudgedPlan) -> int:
    return MILDEST_FIRST.index(judged.decision.verdict)


class _Search(Struct):
    forecaster: Forecaster
    situation: Situation
    asked: JudgedPlan

    def candidates(self) -> Iterator[Alternative]:
        plan = self.asked.plan
        conversation = plan.conversation
        for family in FAMILIES[-2::-1] if plan.agents else ():
            yield self._try(
                "agent_model", family, replace(plan, agents=[self._capped(a, family) for a in plan.agents])
            )
        yield from self._most("agents", 0, len(plan.agents), lambda n: replace(plan, agents=plan.agents[:n]))
        if conversation.context > 2 * COMPACTED_CONTEXT:
            smaller = replace(conversation, context=COMPACTED_CONTEXT)
            yield self._try(
                "compact", None, replace(plan, conversation=smaller, compacted_from=conversation.context)
            )
        if plan.turns is not None:
            yield from self._most("turns", 1, plan.turns, lambda n: replace(plan, turns=n))
        else:
            yield from self._most("minutes", 1, ceil(plan.minutes or 0), lambda n: replace(plan, minutes=n))
        yield from self._waits()
        for family in reversed(FAMILIES[: self._rank(conversation.model)]):
            yield self._try(
                "model", family, replace(plan, conversation=replace(conversation, model=family, cold=True))
            )
        if conversation.context > 2 * COMPACTED_CONTEXT:
            yield self._try(
                "clear",
                None,
                replace(plan, conversation=replace(conversation, context=FRESH_CONTEXT, cold=True)),
            )

    def last_resort(self) -> Iterator[Alternative]:
        """When no one change gives `ok`: fewer turns, and no subagents either."""
        alone = replace(self.asked.plan, agents=[])
        turns = alone.turns or ceil(self.asked.forecast.turns)
        yield from self._most("turns_alone", 1, turns, lambda n: replace(alone, turns=n))

    def _try(self, kind: Kind, value: float | str | None, plan: Plan) -> Alternative:
        return Alternative(kind, value, judge_plan(self.forecaster, self.situation, plan))

    def _rank(self, model: str) -> int:
        return FAMILIES.index(self.forecaster.tariff.prices[model].family)

    def _capped(self, agent: Agent, family: str) -> Agent:
        """The agent on `family`, unless it is cheaper already, or a fork, which ignores a named model."""
        model = agent.model or self.asked.plan.conversation.model
        keep = agent.type == "fork" or self._rank(model) <= FAMILIES.index(family)
        return agent if keep else replace(agent, model=family)

    def _most(
        self, kind: Kind, least: int, asked: int, plan_for: Callable[[int], Plan]
    ) -> Iterator[Alternative]:
        """The largest amount that is `ok`, and the largest that is merely milder than what was asked."""
        amounts = range(least, asked)
        for too_much in (1, _severity(self.asked)):
            fitting = bisect_left(
                amounts, too_much, key=lambda n: _severity(self._try(kind, n, plan_for(n)).judged)
            )
            if fitting:
                yield self._try(kind, amounts[fitting - 1], plan_for(amounts[fitting - 1]))

    def _waits(self) -> Iterator[Alternative]:
        plan, conversation = self.asked.plan, self.asked.plan.conversation
        for until in sorted(window.standing.resets_at for window in self.asked.decision.causes.values()):
            cold = conversation.cold or until - self.situation.now > cache_seconds(
                conversation.cache_lasts_an_hour
            )
            later = replace(after_resets(self.situation, until), others=0)
            waited = judge_plan(
                self.forecaster, later, replace(plan, conversation=replace(conversation, cold=cold))
            )
            yield Alternative("wait", until, waited)
