"""Real processes, at once and under fire. STRESS_KILLS=1000 runs the long form."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from random import Random
lazy import resource

import pytest

from tests.platforms import needs_disk_limits, needs_fork
from tests.world import DAY, World

KILLS = int(os.environ.get("STRESS_KILLS", "60"))


class WallClock:
    def move_to(self, now):
        """Real processes read the real clock."""


@pytest.fixture
def live(tmp_path):
    world = World(tmp_path, WallClock())
    world.now = time.time() - 3_000
    world.resets = {"five_hour": int(world.now) + 4 * 3600, "seven_day": int(world.now) + 3 * 86400}
    return world


def run(script, *args, stdin=None, **how):
    data = json.dumps(stdin) if stdin else ""
    return subprocess.run(
        [script, *args], input=data, capture_output=True, encoding="utf-8", timeout=60, **how
    )


def history_lines(world):
    return [
        json.loads(line)
        for month in world.state.glob("history/*.jsonl")
        for line in month.read_text().splitlines()
    ]


def assert_sound(world):
    assert not [*world.state.rglob("*.damaged"), *world.state.glob("errors*")]


def test_twenty_sessions_at_once(live):
    def session(n):
        name = f"s{n}"
        live.cost[name] = 0.01
        results = [
            run("claude-task-statusline", stdin=live.payload(name, live.reading())),
            run("claude-task", name, "--turns", "5", "--session", name),
            run("claude-task-hook", stdin={"session_id": name, "hook_event_name": "Stop"}),
            run("claude-task", "--done", "--session", name),
        ]
        return [result.returncode for result in results]

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(session, range(20))) == [[0] * 4] * 20
    assert sorted(line["session"] for line in history_lines(live)) == sorted(f"s{n}" for n in range(20))
    assert_sound(live)


def test_twenty_launches_at_once_at_80_percent(live):
    live.points_per_turn = 0.15
    live.work(10, output=12_000, shown=False)
    live.turn()
    live.used["five_hour"] = 80
    live.turn()

    def launch(n):
        event = {
            "session_id": "s1",
            "hook_event_name": "PreToolUse",
            "tool_name": "Agent",
            "tool_use_id": f"t{n}",
        }
        return run("claude-task-hook", stdin=event).stdout

    with ThreadPoolExecutor(20) as pool:
        passed = list(pool.map(launch, range(20))).count("")
    live.stop()
    assert 1 <= passed == [launch(n) for n in range(8)].count("") < 8
    assert_sound(live)


def killed_at(step, action):
    """Run `action` in a child that gets SIGKILL at its `step`-th call into the operating system."""
    child = os.fork()
    if child == 0:

        def count(frame, event, function):
            nonlocal step
            touches_files = event.startswith("c_") and (
                function.__module__ in ("posix", "fcntl", "io", "_io")
                or function.__name__ in ("write", "__exit__")
            )
            if touches_files and function.__name__ != "fspath" and (step := step - 1) < 0:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.setprofile(count)
            action()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@needs_fork
def test_sigkill_at_random_points(world):
    dice, kills, tasks = Random(1), 0, 0
    import_module("claude_task.commands.done")
    world.measured()
    while kills < KILLS:
        tasks += 1
        kills += killed_at(
            dice.randrange(60), lambda: world.statusline(world.reading(), cost={"total_cost_usd": 1})
        )
        kills += killed_at(dice.randrange(250), lambda: world.run("doomed", 5))
        world.json(f"task {tasks}", 5)
        world.work(2)
        kills += killed_at(dice.randrange(250), world.stop)
        kills += killed_at(dice.randrange(250), lambda: world.run("--done"))
        world.json("--done")
        world.now += 600
    world.json("status")
    described = [line["request"]["description"] for line in history_lines(world)]
    assert described == [f"task {n + 1}" for n in range(tasks)]
    assert not list(world.state.glob("*-tmp")) + list(world.state.glob("h*/*-tmp"))
    assert_sound(world)
    world.now += 2 * DAY  # the sessions' folder can be long, so it is swept only daily
    world.estimate()
    assert not list(world.state.glob("sessions/*-tmp"))


@pytest.fixture(params=["file size limit", "small disk"])
def fill_disk(request, live):
    """Yields a function that runs claude-task with no room to write."""
    if request.param == "file size limit":
        no_room = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))  # noqa: E731
        no_bytecode = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # Python would leave it cut short
        yield lambda *args, **how: run(*args, preexec_fn=no_room, env=no_bytecode, **how)
        return
    live.state.mkdir()
    if (
        not shutil.which("mount")
        or run("mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", live.state).returncode
    ):
        pytest.skip("mounting a small disk needs root")

    def when_full(*args, **how):
        with open(live.state / "filler", "wb", buffering=0) as filler:
            filler.write(bytes(1 << 20))
        result = run(*args, **how)
        (live.state / "filler").unlink()
        return result

    yield when_full
    run("umount", live.state, check=True)


@needs_disk_limits
def test_a_full_disk_loses_nothing(live, fill_disk):
    for name in ("first", "second"):
        assert run("claude-task", name, "5", "--session", "s1").returncode == 0
        if name == "first":
            run("claude-task", "--done", "--session", "s1", check=True)
    failed = fill_disk("claude-task", "--done", "--session", "s1")
    assert (failed.returncode, failed.stderr.count("\n"), "Free space" in failed.stderr) == (1, 1, True)
    assert "not recorded" in fill_disk("claude-task", "third", "5", "--session", "s2").stdout
    assert "5h 0%" in fill_disk("claude-task-statusline", stdin=live.payload("s1", live.reading())).stdout
    run("claude-task", "--done", "--session", "s1", check=True)
    assert [line["request"]["description"] for line in history_lines(live)] == ["first", "second"]
    assert not list(live.state.rglob("*-tmp"))
