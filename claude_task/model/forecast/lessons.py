"""The figures that a stretch of work teaches."""

from bisect import bisect_right
from collections import Counter

from claude_task.model.cost.prices import PriceList
from claude_task.model.cost.responses import Response, agent_runs, total_tokens, when
from claude_task.model.task.outcome import AgentRun, Lesson, TurnSize


def lesson_from(
    work: list[Response], prices: PriceList, complete: bool = False, priced_at: str = ""
) -> Lesson:
    turns = [response for response in work if response.is_main_turn]
    runs = agent_runs(work)
    main_model = _most_used_model(turns, prices)
    turn_size = None
    if turns:
        turn_size = _turn_size(turns, runs)
    agents = []
    workflow_sizes: Counter[str] = Counter()
    for run in runs:
        if _is_typical(run):
            agents.append(_agent_run(run, prices[run[0].model].model, main_model))
        if run[0].workflow:
            workflow_sizes[run[0].workflow] += 1
    return Lesson(
        turn=turn_size,
        agents=agents,
        workflow_sizes=list(workflow_sizes.values()),
        complete=complete,
        as_priced=main_model == priced_at,
    )


def _most_used_model(turns: list[Response], prices: PriceList) -> str:
    if not turns:
        return ""
    uses = Counter(prices[turn.model].model for turn in turns)
    model, _ = uses.most_common(1)[0]
    return model


def _is_typical(run: list[Response]) -> bool:
    """A fork's cost is its parent's context, and a run that ends on a tool call was cut short."""
    return run[0].agent_type != "fork" and not run[-1].calls_tool


def _turn_size(turns: list[Response], runs: list[list[Response]]) -> TurnSize:
    ordinary = _ordinary_turns(turns, runs) or turns
    return TurnSize(
        new=sum(turn.uncached for turn in ordinary) / len(ordinary),
        output=total_tokens(turns).output / len(turns),
        context=turns[0].context,
    )


def _ordinary_turns(turns: list[Response], runs: list[list[Response]]) -> list[Response]:
    """Those that carry neither a subagent's report nor a cold start, which are priced apart."""
    priced_apart = set()
    for run in runs:
        priced_apart.add(bisect_right(turns, run[-1].at, key=when))
    if turns[0].cache_read < turns[0].context / 2:
        priced_apart.add(0)
    ordinary = []
    for position, turn in enumerate(turns):
        if position not in priced_apart:
            ordinary.append(turn)
    return ordinary


def _agent_run(run: list[Response], model: str, main_model: str) -> AgentRun:
    tokens = total_tokens(run)
    if model == main_model:
        model = ""
    return AgentRun(
        type=run[0].agent_type,
        model=model,
        new=tokens.input + tokens.write_5m + tokens.write_1h,
        cache_read=tokens.cache_read,
        output=tokens.output,
        report=run[-1].output,
        turns=len(run),
    )
