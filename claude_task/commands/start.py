"""The estimate."""

import time

import click

from claude_task.books.sessions import await_reading
from claude_task.client.environment import clean
from claude_task.commands.arguments import (
    EXIT_CODES,
    LONGEST_TEXT,
    MOST_MINUTES,
    MOST_TURNS,
    checked_description,
    within,
)
from claude_task.commands.shared import (
    caller_named,
    json_option,
    prepare,
    print_json,
    print_lines,
    session_option,
    show_to_user,
)
from claude_task.commands.usage import Command
from claude_task.errors import UserError
from claude_task.model.cost.names import is_model
from claude_task.model.task.task import Request
from claude_task.stops.start import estimate
from claude_task.view import estimate as view
from claude_task.view.text import shorten
from claude_task.view.verdict_line import verdict_line
lazy from claude_task.view.results.estimate import estimate_result

CHANGES_A_TASK = True
NEEDS_A_YES = False

MOST_DECLARED_AGENTS = 1_000


@click.command(cls=Command, help="help.start")
@click.argument("description", default="", metavar="DESCRIPTION")
@click.argument("minutes", required=False, type=within("MINUTES", 0.1, MOST_MINUTES, float))
@click.option("--turns", metavar="N", type=within("--turns", 1, MOST_TURNS), help="help.start.turns")
@click.option(
    "--agents", metavar="N", type=within("--agents", 0, MOST_DECLARED_AGENTS), help="help.start.agents"
)
@click.option("--agent", "specs", metavar="TYPE[:MODEL]", multiple=True, help="help.start.agent")
@click.option("--model", metavar="MODEL", help="help.start.model")
@click.option("--dry-run", is_flag=True, help="help.start.dry_run")
@click.option("--exit-code", is_flag=True, help="help.start.exit_code")
@session_option
@json_option
def command(
    description: str,
    minutes: float | None,
    turns: int | None,
    agents: int | None,
    specs: tuple[str, ...],
    model: str | None,
    dry_run: bool,
    exit_code: bool,
    session: str | None,
    as_json: bool,
) -> int:
    if agents is None:
        agents = len(specs)
    if model:
        model = clean(model).lower()
    request = Request(
        description=checked_description(description),
        minutes=minutes,
        turns=turns,
        agents=agents,
        agent_specs=[clean(spec) for spec in specs],
        model=model,
    )
    _check(request)
    home = prepare(as_json)
    caller = caller_named(home, session)
    await_reading(home, caller)
    result = estimate(home, caller, request, time.time(), dry_run)
    if not dry_run and result.judged.decision.override != "off":
        show_to_user(home, caller, verdict_line(result), result.now)
    if as_json:
        print_json(estimate_result(result))
    else:
        print_lines(view.as_text(result))
    # Claude takes any code but 0 for a failure, so only scripts that ask get one.
    if exit_code:
        return EXIT_CODES[result.judged.decision.verdict]
    return 0


def _check(request: Request) -> None:
    if request.minutes is None and request.turns is None:
        raise UserError("error.no_size", description=shorten(request.description, 40))
    if request.agents < len(request.agent_specs):
        raise UserError("error.agent_count", agents=request.agents, named=len(request.agent_specs))
    check_count = within("--agent", 0, MOST_DECLARED_AGENTS)  # click cannot bound a repeated option
    check_count(str(request.agents))
    for spec in request.agent_specs:
        if "" in spec.split(":") or len(spec) > LONGEST_TEXT:
            raise UserError("error.agent_spec", spec=shorten(spec, 40))
    if request.model is not None and not is_model(request.model):
        raise UserError("error.model", model=shorten(request.model, 40))
