"""Other ways to do a task that does not fit, each run through the same model."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from math import ceil
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.assessment import Assessment, assess
from claude_task.model.forecast import COMPACTED_CONTEXT, FRESH_CONTEXT, Agent, Forecaster, Plan
from claude_task.model.live import cache_seconds
from claude_task.model.prices import FAMILIES
from claude_task.model.verdict import MILDEST_FIRST, Situation, after_resets

MOST_SHOWN = 3
Kind = Literal[
    "agent_model", "agents", "compact", "turns", "minutes", "model", "clear", "wait", "turns_alone"
]


class Alternative(Struct, frozen=True):
    kind: Kind
    value: float | str | None
    assessment: Assessment


def alternatives(forecaster: Forecaster, situation: Situation, asked: Assessment) -> list[Alternative]:
    """The best few with a milder verdict. Among equals, those that change the work least come first."""
    if asked.judgement.proceed:
        return []
    best: dict[Kind, Alternative] = {}
    search = _Search(forecaster, situation, asked)
    milder = [found for found in search.candidates() if _severity(found.assessment) < _severity(asked)]
    if asked.plan.agents and all(_severity(found.assessment) for found in milder):
        milder += search.last_resort()
    for found in milder:
        if found.kind not in best or _severity(found.assessment) < _severity(best[found.kind].assessment):
            best[found.kind] = found
    return sorted(best.values(), key=lambda found: _severity(found.assessment))[:MOST_SHOWN]


def _severity(assessment: Assessment) -> int:
    return MILDEST_FIRST.index(assessment.judgement.verdict)


class _Search(Struct):
    forecaster: Forecaster
    situation: Situation
    asked: Assessment

    def candidates(self) -> Iterator[Alternative]:
        plan = self.asked.plan
        talk = plan.conversation
        for family in FAMILIES[-2::-1] if plan.agents else ():
            yield self._try(
                "agent_model", family, replace(plan, agents=[self._capped(a, family) for a in plan.agents])
            )
        yield from self._most("agents", 0, len(plan.agents), lambda n: replace(plan, agents=plan.agents[:n]))
        if talk.context > 2 * COMPACTED_CONTEXT:
            smaller = replace(talk, context=COMPACTED_CONTEXT)
            yield self._try("compact", None, replace(plan, conversation=smaller, compacted_from=talk.context))
        if plan.turns is not None:
            yield from self._most("turns", 1, plan.turns, lambda n: replace(plan, turns=n))
        else:
            yield from self._most("minutes", 1, ceil(plan.minutes or 0), lambda n: replace(plan, minutes=n))
        yield from self._waits()
        for family in reversed(FAMILIES[: self._rank(talk.model)]):
            yield self._try(
                "model", family, replace(plan, conversation=replace(talk, model=family, cold=True))
            )
        if talk.context > 2 * COMPACTED_CONTEXT:
            yield self._try(
                "clear", None, replace(plan, conversation=replace(talk, context=FRESH_CONTEXT, cold=True))
            )

    def last_resort(self) -> Iterator[Alternative]:
        """When no one change gives `ok`: fewer turns, and no subagents either."""
        alone = replace(self.asked.plan, agents=[])
        turns = alone.turns or ceil(self.asked.forecast.turns)
        yield from self._most("turns_alone", 1, turns, lambda n: replace(alone, turns=n))

    def _try(self, kind: Kind, value: float | str | None, plan: Plan) -> Alternative:
        return Alternative(kind, value, assess(self.forecaster, self.situation, plan))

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
                amounts, too_much, key=lambda n: _severity(self._try(kind, n, plan_for(n)).assessment)
            )
            if fitting:
                yield self._try(kind, amounts[fitting - 1], plan_for(amounts[fitting - 1]))

    def _waits(self) -> Iterator[Alternative]:
        plan, talk = self.asked.plan, self.asked.plan.conversation
        for until in sorted(window.standing.resets_at for window in self.asked.judgement.causes.values()):
            cold = talk.cold or until - self.situation.now > cache_seconds(talk.cache_lasts_an_hour)
            later = replace(after_resets(self.situation, until), others=0)
            waited = assess(self.forecaster, later, replace(plan, conversation=replace(talk, cold=cold)))
            yield Alternative("wait", until, waited)
