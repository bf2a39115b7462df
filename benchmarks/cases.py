"""What is timed, and against what."""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.home import BenchHome
from benchmarks.timing import Case
from claude_task.store.stamp import WIRING

PYTHON = "python -c pass"
LIBRARIES = "four libraries"
IMPORTS = "import click, filelock, platformdirs, pydantic\nclass Model(pydantic.BaseModel): x: int"
ESTIMATE = ["claude-task", "work", "--turns", "20"]
DONE = ["claude-task", "--done"]
TURNS = {
    "one turn, no line set": ("status line", "per-turn hook"),
    "one turn, with a reserve": ("status line", "per-turn hook", "plugin: checkpoint, reserve"),
    "one turn, with a budget": ("status line, budget", "per-turn hook, budget", "plugin: checkpoint, budget"),
}


def light_cases(idle: BenchHome, working: BenchHome, billed: BenchHome, reserved: BenchHome) -> list[Case]:
    """`working` gets an open task, `billed` a budget, and `reserved` a reserve."""
    working.respond_and_draw()
    working.run(ESTIMATE)
    for home, line in ((billed, "[budget]\nday = 1000\n"), (reserved, "[seven_day]\nreserve = 1\n")):
        home.config.parent.mkdir(parents=True, exist_ok=True)
        home.config.write_text(line)
        home.respond_and_draw()
        home.run(home.plugin_hook, _step(home, "start")())
        home.run(home.hook, home.payload(hook_event_name="UserPromptSubmit"))

    def stop() -> None:
        working.run(working.hook, working.payload(hook_event_name="Stop"))

    def prompt() -> None:
        idle.run(idle.hook, idle.payload(hook_event_name="UserPromptSubmit"))

    turn = _event(idle, "PostToolBatch")
    billed_turn = _event(billed, "PostToolBatch")
    typed = _step(idle, "prompt", event={"origin": {"kind": "composer"}})
    called = _step(working, "called")
    return [
        Case(PYTHON, idle, [sys.executable, "-c", "pass"]),
        Case("status line", idle, idle.status_line, PYTHON, idle.payload, idle.respond),
        Case("status line, budget", billed, billed.status_line, PYTHON, billed.payload, billed.respond),
        Case("per-turn hook", idle, idle.hook, PYTHON, turn, prompt),
        Case("per-turn hook, budget", billed, billed.hook, PYTHON, billed_turn, billed.respond),
        Case("prompt hook", idle, idle.hook, PYTHON, _event(idle, "UserPromptSubmit")),
        Case(
            "prompt hook, open task", working, working.hook, PYTHON, _event(working, "UserPromptSubmit"), stop
        ),
        Case("plugin: reading", idle, idle.plugin_capture, PYTHON, idle.plugin_reading, idle.respond),
        Case("plugin: prompt", idle, idle.plugin_hook, PYTHON, typed),
        Case("plugin: after a command", working, working.plugin_hook, PYTHON, called),
        Case("plugin: between turns", idle, idle.plugin_hook, PYTHON, _step(idle, "idle")),
        Case(
            "plugin: checkpoint, reserve",
            reserved,
            reserved.plugin_hook,
            PYTHON,
            _request(reserved),
            reserved.respond,
        ),
        Case(
            "plugin: checkpoint, budget", billed, billed.plugin_hook, PYTHON, _request(billed), billed.respond
        ),
    ]


def command_cases(home: BenchHome) -> list[Case]:
    respond = home.respond_and_draw
    agent = {"parentModel": "claude-opus-4-6", "workflow": {"runId": "wf_1", "agentIndex": 0}}
    spawn = _step(home, "spawn", event=agent)
    home.config.parent.mkdir(parents=True, exist_ok=True)
    home.config.write_text("compact = true\n")

    def end_a_turn() -> None:
        respond()
        home.run(home.hook, _event(home, "UserPromptSubmit")())
        home.run(home.hook, _event(home, "Stop")())

    return [
        Case(LIBRARIES, home, [sys.executable, "-c", IMPORTS]),
        Case("estimate", home, ESTIMATE, LIBRARIES, before=respond),
        Case("status", home, ["claude-task", "status"], LIBRARIES, before=respond),
        Case("plugin: a workflow's agent", home, home.plugin_hook, LIBRARIES, spawn, respond),
        Case("Stop hook", home, home.hook, LIBRARIES, _event(home, "Stop"), respond),
        Case("--done", home, DONE, LIBRARIES, before=respond),
        Case(
            "plugin: whether to compact", home, home.plugin_hook, LIBRARIES, _step(home, "idle"), end_a_turn
        ),
        Case("queue", home, ["claude-task", "queue"], LIBRARIES, before=respond),
        Case("on", home, ["claude-task", "on"], LIBRARIES, before=respond),
    ]


def years_cases(month: BenchHome, years: BenchHome) -> list[Case]:
    cases = []
    for form, options in (("JSON", ["--json"]), ("text", []), ("HTML", ["--html"])):
        report = ["claude-task", "report", "--all", *options]
        cases.append(Case(f"a month, as {form}", month, report))
        cases.append(Case(f"five years, as {form}", years, report, f"a month, as {form}"))
    return cases


def scale_cases(few: BenchHome, many: BenchHome) -> list[Case]:
    cases = []
    for baseline, case in zip(_task_cases(few), _task_cases(many), strict=True):
        name = f"{baseline.name}, 2,000"
        cases.append(baseline._replace(name=name))
        cases.append(case._replace(name=f"{case.name}, 20,000", against=name))
    return cases


def _task_cases(home: BenchHome) -> list[Case]:
    def make_walk_due() -> None:
        home.respond_and_draw()
        (home.cache / "listing").unlink(missing_ok=True)

    return [
        Case("estimate", home, ESTIMATE, before=home.respond_and_draw),
        Case("Stop hook", home, home.hook, stdin=_event(home, "Stop"), before=home.respond_and_draw),
        Case("--done", home, DONE, before=home.respond_and_draw),
        Case("Stop hook, full walk", home, home.hook, stdin=_event(home, "Stop"), before=make_walk_due),
    ]


def peer_line_cases(home: BenchHome, peers: Path) -> list[Case]:
    ccstatusline = [shutil.which("node") or "node", str(peers / "node_modules" / ".bin" / "ccstatusline")]
    ccusage = [_native_ccusage(peers), "statusline", "--offline"]
    return [
        Case("status line", home, home.status_line, stdin=home.payload, before=home.respond),
        Case("ccstatusline", home, ccstatusline, "status line", home.payload, home.respond),
        Case("ccusage statusline", home, ccusage, "status line", home.payload, home.respond),
    ]


def report_cases(home: BenchHome, peers: Path | None) -> list[Case]:
    def clear_cache() -> None:
        shutil.rmtree(home.cache, ignore_errors=True)

    cases = []
    against = ""
    if peers:
        against = "ccusage daily"
        cases.append(Case(against, home, [_native_ccusage(peers), "daily", "--json", "--offline"]))
    report = ["claude-task", "report", "--all"]
    cases.append(Case("first report", home, [*report, "--json"], against, before=clear_cache))
    cases.append(Case("repeat report", home, [*report, "--json"], against))
    cases.append(Case("repeat report, as text", home, report, against))
    cases.append(Case("repeat report, as HTML", home, [*report, "--html"], "repeat report, as text"))
    return cases


def _event(home: BenchHome, name: str, **fields: object) -> Callable[[], str]:
    return lambda: home.payload(hook_event_name=name, **fields)


def _step(home: BenchHome, step: str, **fields: object) -> Callable[[], str]:
    return _event(home, "Plugin", step=step, wiring=WIRING, is_interactive=True, **fields)


def _request(home: BenchHome) -> Callable[[], str]:
    return lambda: _step(home, "request", usage=json.loads(home.plugin_reading()))()


def _native_ccusage(peers: Path) -> str:
    [binary] = peers.glob("node_modules/@ccusage/*/bin/ccusage")
    binary.chmod(0o755)
    return str(binary)
