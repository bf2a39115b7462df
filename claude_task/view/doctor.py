"""`doctor`, as text and as JSON."""

import textwrap
from typing import Any

import click

from claude_task.setup.doctor import Diagnosis
from claude_task.setup.wiring_checks import Check
from claude_task.view.layout import SCREEN, table
from claude_task.view.text import duration, plain, say

COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}
INDENT = 6


def as_text(diagnosis: Diagnosis) -> list[str]:
    lines = []
    for check in diagnosis.checks:
        wrapped = textwrap.wrap(
            _message(check), SCREEN - INDENT, break_long_words=False, break_on_hyphens=False
        )
        level = click.style(say(f"doctor.{check.level}").ljust(INDENT), fg=COLOURS[check.level])
        lines += [level + wrapped[0], *(" " * INDENT + line for line in wrapped[1:])]
    if diagnosis.agents:
        rows = [
            [plain(kind), plain(model), say(f"doctor.source.{source}")]
            for kind, (model, source) in diagnosis.agents.items()
        ]
        lines += [
            "",
            *table(say("doctor.agent_columns", model=diagnosis.parent).split("|", 2), rows, left=(0, 1, 2)),
        ]
    return lines


def as_json(diagnosis: Diagnosis) -> dict[str, Any]:
    return {
        "ok": diagnosis.is_sound,
        "checks": [
            {"level": check.level, "check": check.key.partition(".")[2], "message": _message(check)}
            for check in diagnosis.checks
        ],
        "model": diagnosis.parent,
        "agents": {kind: resolved._asdict() for kind, resolved in diagnosis.agents.items()},
    }


def _message(check: Check) -> str:
    age = check.details.get("age")
    return say(check.key, **check.details | ({"age": duration(age)} if isinstance(age, float) else {}))
