"""`doctor`, as text."""

import click

from claude_task.errors import UserError
from claude_task.setup.doctor import Diagnosis
from claude_task.setup.wiring_checks import Check
from claude_task.view.console import lines_of, table
from claude_task.view.layout import SCREEN, pad
from claude_task.view.numbers import duration
from claude_task.view.text import explain, plain, say
from claude_task.view.wrapping import wrap

COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}
INDENT = 6


def as_text(diagnosis: Diagnosis) -> list[str]:
    lines = []
    for check in diagnosis.checks:
        lines += _check_lines(check)
    if diagnosis.agents:
        lines.append("")
        lines += _agent_table(diagnosis)
    return lines


def _check_lines(check: Check) -> list[str]:
    first, *rest = wrap(check_message(check), SCREEN - INDENT)
    level = click.style(pad(say(f"doctor.{check.level}"), INDENT), fg=COLOURS[check.level])
    lines = [level + first]
    for line in rest:
        lines.append(" " * INDENT + line)
    return lines


def _agent_table(diagnosis: Diagnosis) -> list[str]:
    columns = say("doctor.agent_columns", model=diagnosis.parent).split("|", 2)
    rows = []
    for agent_type, (model, source) in diagnosis.agents.items():
        rows.append([plain(agent_type), plain(model), say(f"doctor.source.{source}")])
    return lines_of(table(columns, rows, left=(0, 1, 2), shrinks=(0, 2)))


def check_message(check: Check) -> str:
    details = dict(check.details)
    age = details.get("age")
    if isinstance(age, float):
        details["age"] = duration(age)
    problem = details.get("problem")
    if isinstance(problem, UserError):
        details["problem"] = explain(problem)
    return say(check.key, **details)
