"""The figures that a stretch of work teaches."""

from bisect import bisect_right
from collections import Counter

from claude_task.model.cost.prices import PriceList
from claude_task.model.cost.responses import Response, agent_runs, total_tokens, when
from claude_task.model.task.records import AgentRun, Lesson, TurnSize


def lesson_from(
    work: list[Response], prices: PriceList, complete: bool = False, priced_at: str = ""
) -> Lesson:
    turns = [response for response in work if response.is_main_turn]
    runs = agent_runs(work)
    models = Counter(prices[turn.model].model for turn in turns)
    main_model = models.most_common(1)[0][0] if models else ""
    # A fork's cost is its parent's context, and a run that ends on a tool call was cut short.
    typical = [run for run in runs if run[0].agent_type != "fork" and not run[-1].calls_tool]
    return Lesson(
        turn=_turn_size(turns, runs) if turns else None,
        agents=[_agent_run(run, prices[run[0].model].model, main_model) for run in typical],
        workflow_sizes=list(Counter(run[0].workflow for run in runs if run[0].workflow).values()),
        complete=complete,
        as_priced=main_model == priced_at,
    )


def _turn_size(turns: list[Response], runs: list[list[Response]]) -> TurnSize:
    """Reports and a cold start are priced apart, so turns that carry one do not count toward `new`."""
    apart = {bisect_right(turns, run[-1].at, key=when) for run in runs}
    if turns[0].cache_read < turns[0].context / 2:
        apart.add(0)
    plain = [turn for n, turn in enumerate(turns) if n not in apart] or turns
    new = sum(turn.uncached for turn in plain) / len(plain)
    return TurnSize(new, sum(turn.output for turn in turns) / len(turns), turns[0].context)


def _agent_run(run: list[Response], model: str, main_model: str) -> AgentRun:
    tokens = total_tokens(run)
    return AgentRun(
        type=run[0].agent_type,
        model="" if model == main_model else model,
        new=tokens.input + tokens.write_5m + tokens.write_1h,
        cache_read=tokens.cache_read,
        output=tokens.output,
        report=run[-1].output,
        turns=len(run),
    )
