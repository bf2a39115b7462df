"""`doctor`: the wiring, the last reading, hook errors, and the model of each subagent."""

from collections.abc import Iterator
from typing import NamedTuple

from claude_task.books.conversations import find_conversation
from claude_task.books.subagents import read_agents
from claude_task.client.caller import Caller
from claude_task.client.settings.agents import BUILT_IN, MODEL_VARIABLE, Agents, Resolved, ignores_effort
from claude_task.errors import UserError
from claude_task.model.cost.prices import PriceList
from claude_task.setup.evidence import check_arrivals
from claude_task.setup.wiring_checks import Check, check_wiring
from claude_task.store import compactions, days, errorlog, history, readings, rejections, weeks
from claude_task.store.accounts import account_home, account_ids
from claude_task.store.home import Home
from claude_task.store.stamp import load_stamp
from claude_task.tasks.opening import opened, read_books

COSTLY_FAMILIES = ("opus", "fable")
OLD_READING_SECONDS = 86400
RECENT_ERROR_SECONDS = 7 * 86400  # the messages say "the last 7 days"


class Diagnosis(NamedTuple):
    checks: list[Check]
    parent: str
    agents: dict[str, Resolved]

    @property
    def is_sound(self) -> bool:
        return all(check.level != "fail" for check in self.checks)


def diagnose(home: Home, caller: Caller, now: float) -> Diagnosis:
    checks: list[Check] = []
    try:
        checks += check_wiring(home, caller.folder)
    except UserError as error:
        checks.append(Check("fail", error.key, error.details))

    parent = ""
    models: dict[str, Resolved] = {}
    try:
        books = read_books(home, caller.session, now)
        stamp = load_stamp(home)
        if stamp:
            checks += check_arrivals(books, installed_at=stamp.at)
        if books.config_problem:
            checks.append(Check("fail", books.config_problem.key, books.config_problem.details))
        checks.append(_check_reading([account.heard_at for account in books.purses.accounts], now))
        with opened(books):  # shows that the state can be written
            prices = books.prices
            parent = prices[find_conversation(books, caller).model].model
        agents = read_agents(books, caller)
        models = _subagent_models(agents, parent, prices)
        checks += _check_variable(agents)
        checks += _check_subagents(agents, models, prices)
        checks.append(_check_errors(home, now))
        checks += _check_stored_lines(home)
    except UserError as error:
        checks.append(Check("fail", error.key, error.details))
    return Diagnosis([*_sound_places(home, checks), *checks], parent, models)


def _sound_places(home: Home, checks: list[Check]) -> Iterator[Check]:
    """One that has failed is named by its failure."""
    failed = [check.details.get("path") for check in checks if check.level == "fail"]
    for key, path in (("doctor.state", home.state), ("doctor.config", home.config)):
        if path not in failed:
            yield Check("ok", key, {"path": path})


def _check_stored_lines(home: Home) -> Iterator[Check]:
    unreadable = history.count_unreadable(home) | days.count_unreadable(home)
    unreadable |= rejections.count_unreadable(home) | compactions.count_unreadable(home)
    for account_id in account_ids(home):
        unreadable |= readings.count_unreadable(account_home(home, account_id))
        unreadable |= weeks.count_unreadable(account_home(home, account_id))
    for path, count in unreadable.items():
        yield Check("warn", "doctor.unreadable_lines", {"path": path, "count": count})


def _subagent_models(agents: Agents, parent: str, prices: PriceList) -> dict[str, Resolved]:
    models = {}
    for agent_type in [*BUILT_IN, *agents.definitions]:
        model, source = agents.resolve(agent_type, "", parent)
        models[agent_type] = Resolved(prices[model].model, source)
    return models


def _check_reading(times: list[float], now: float) -> Check:
    if not times:
        return Check("warn", "doctor.no_reading")
    age = now - max(times)
    if age > OLD_READING_SECONDS:
        return Check("warn", "doctor.old_reading", {"age": age})
    return Check("ok", "doctor.reading", {"age": age})


def _check_errors(home: Home, now: float) -> Check:
    errors = errorlog.errors_since(home, now - RECENT_ERROR_SECONDS)
    if not errors:
        return Check("ok", "doctor.no_errors")
    details = {"count": len(errors), "last": errors[-1], "path": errorlog.log_path(home)}
    return Check("warn", "doctor.errors", details)


def _check_variable(agents: Agents) -> Iterator[Check]:
    details: dict[str, object] = {"name": MODEL_VARIABLE, "model": agents.variable or "inherit"}
    if agents.forced:
        yield Check("warn", "doctor.variable_forced", details)
    elif agents.variable:
        yield Check("ok", "doctor.variable", details)


def _check_subagents(agents: Agents, models: dict[str, Resolved], prices: PriceList) -> Iterator[Check]:
    for agent_type, (model, source) in models.items():
        definition = agents.definitions.get(agent_type)
        inherits_costly_model = source == "inherited" and prices[model].family in COSTLY_FAMILIES
        could_be_cheaper = definition is not None or agent_type == "Explore"
        if definition and definition.problem:
            yield Check("warn", definition.problem.key, definition.problem.details)
        elif inherits_costly_model and could_be_cheaper:
            yield Check("warn", "doctor.inherits", {"agent": agent_type, "model": model})
        if definition and definition.effort and ignores_effort(model):
            yield Check("warn", "doctor.effort", {"agent": agent_type, "model": model})
