"""Other ways to do a task that does not fit, each run through the same model."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from math import ceil
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.conversation import COMPACTED_CONTEXT, FRESH_CONTEXT
from claude_task.model.cost.names import FAMILIES
from claude_task.model.decision.judgement import Judgement, judge, judge_after_waiting
from claude_task.model.decision.verdict import Situation
from claude_task.model.forecast.forecaster import Forecaster
from claude_task.model.forecast.workload import Agent, Workload
from claude_task.model.stop import LONGEST_WAIT, severity

WORTH_SHRINKING = 2 * COMPACTED_CONTEXT
type Kind = Literal[
    "agent_model", "agents", "compact", "turns", "minutes", "model", "clear", "wait", "turns_alone"
]


FOR_CLAUDE: tuple[Kind, ...] = ("agent_model", "agents", "turns", "minutes", "turns_alone")
FOR_THE_USER: tuple[Kind, ...] = ("compact", "model", "clear")  # to type


class Alternative(Struct, frozen=True):
    kind: Kind
    value: float | str | None
    judged: Judgement


class ModelChoices(Struct, frozen=True):
    """The families that can be asked for, cheapest first, each with the model that would then run."""

    main: dict[str, str]
    agents: dict[str, str]


EACH_FAMILY = {family: family for family in FAMILIES}
ANY_MODEL = ModelChoices(EACH_FAMILY, EACH_FAMILY)


def alternatives(
    forecaster: Forecaster, situation: Situation, asked: Judgement, choices: ModelChoices = ANY_MODEL
) -> list[Alternative]:
    """The best of each kind with a milder verdict. Among equals, the least change comes first."""
    if asked.decision.proceed:
        return []
    search = _Search(forecaster, situation, asked, choices)
    candidates = list(search.single_changes())
    verdicts = [candidate.judged.decision.verdict for candidate in candidates]
    if asked.workload.agents and "ok" not in verdicts:
        candidates += search.last_resort()

    best: dict[Kind, Alternative] = {}
    for candidate in candidates:
        to_beat = asked
        if candidate.kind in best:
            to_beat = best[candidate.kind].judged
        if candidate.judged.severity < to_beat.severity:
            best[candidate.kind] = candidate
    return sorted(best.values(), key=lambda alternative: alternative.judged.severity)


def _pieces(asked: int) -> range:
    """The smaller sizes in which something can still be finished: a third of the work, or 3 to 10 turns."""
    return range(min(10, max(3, ceil(asked / 3))), asked)


class _Search:
    def __init__(
        self, forecaster: Forecaster, situation: Situation, asked: Judgement, choices: ModelChoices
    ) -> None:
        self.choices = choices
        self.forecaster = forecaster
        self.situation = situation
        self.asked = asked
        self.workload = asked.workload
        self.conversation = asked.workload.conversation

    def single_changes(self) -> Iterator[Alternative]:
        """Least change first."""
        yield from self._cheaper_agents()
        yield from self._fewer_agents()
        yield from self._compacted()
        yield from self._shorter()
        yield from self._later()
        yield from self._cheaper_model()
        yield from self._cleared()

    def last_resort(self) -> Iterator[Alternative]:
        """When no one change gives `ok`: fewer turns, and no subagents either."""
        alone = replace(self.workload, agents=[])
        asked_turns = alone.turns or ceil(self.asked.forecast.turns)
        return self._largest("turns_alone", _pieces(asked_turns), lambda turns: replace(alone, turns=turns))

    def _cheaper_agents(self) -> Iterator[Alternative]:
        if self.workload.agents:
            for family, model in reversed(self.choices.agents.items()):
                agents = [self._capped(agent, model) for agent in self.workload.agents]
                yield self._try("agent_model", family, replace(self.workload, agents=agents))

    def _fewer_agents(self) -> Iterator[Alternative]:
        agents = self.workload.agents
        counts = range(len(agents))
        return self._largest("agents", counts, lambda count: replace(self.workload, agents=agents[:count]))

    def _compacted(self) -> Iterator[Alternative]:
        if self.conversation.context > WORTH_SHRINKING:
            smaller = self.conversation._replace(context=COMPACTED_CONTEXT)
            workload = replace(self.workload, conversation=smaller, compacted_from=self.conversation.context)
            yield self._try("compact", None, workload)

    def _shorter(self) -> Iterator[Alternative]:
        workload = self.workload
        if workload.turns is not None:
            return self._largest(
                "turns", _pieces(workload.turns), lambda turns: replace(workload, turns=turns)
            )
        amounts = _pieces(ceil(workload.minutes or 0))
        return self._largest("minutes", amounts, lambda minutes: replace(workload, minutes=minutes))

    def _later(self) -> Iterator[Alternative]:
        for until in sorted(cause.standing.resets_at for cause in self.asked.decision.causes):
            if until - self.situation.now > LONGEST_WAIT:
                break
            judged = judge_after_waiting(self.forecaster, self.situation, self.workload, until)
            yield Alternative("wait", until, judged)

    def _cheaper_model(self) -> Iterator[Alternative]:
        for family, model in reversed(self.choices.main.items()):
            if self._rank(model) >= self._rank(self.conversation.model):
                continue
            switched = self.conversation._replace(model=model, cold=True)
            yield self._try("model", family, replace(self.workload, conversation=switched))

    def _cleared(self) -> Iterator[Alternative]:
        if self.conversation.context > WORTH_SHRINKING:
            fresh = self.conversation._replace(context=FRESH_CONTEXT, cold=True)
            yield self._try("clear", None, replace(self.workload, conversation=fresh))

    def _largest(
        self, kind: Kind, amounts: range, workload_for: Callable[[int], Workload]
    ) -> Iterator[Alternative]:
        """The largest amount that is `ok`, and the largest that is merely milder than what was asked."""

        def severity_of(amount: int) -> int:
            return judge(self.forecaster, self.situation, workload_for(amount)).severity

        for too_severe in (severity("ok") + 1, self.asked.severity):
            fitting = bisect_left(amounts, too_severe, key=severity_of)
            if fitting:
                amount = amounts[fitting - 1]
                yield self._try(kind, amount, workload_for(amount))

    def _try(self, kind: Kind, value: float | str | None, workload: Workload) -> Alternative:
        return Alternative(kind, value, judge(self.forecaster, self.situation, workload))

    def _rank(self, model: str) -> int:
        return FAMILIES.index(self.forecaster.tariff.prices[model].family)

    def _capped(self, agent: Agent, cap: str) -> Agent:
        """The agent on `cap`, unless it is cheaper already, or a fork, which ignores a named model."""
        model = agent.model or self.conversation.model
        if agent.type == "fork" or self._rank(model) <= self._rank(cap):
            return agent
        return replace(agent, model=cap)
