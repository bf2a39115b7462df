"""`claude-task-run` in ordinary set-ups: other purses, wrappers, broken logs, sleeping laptops."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from claude_task.client.command_line import as_a_setting, behind_shim, model_named_in
from claude_task.client.environment import JOB_VARIABLE
from claude_task.client.settings.files import PLUGIN
from tests.commands import test_run
from tests.commands.test_run import (
    STAY,
    before_a_request,
    catch_up,
    enter,
    finish,
    read_meter,
    spend,
    until_told,
)
from tests.platforms import needs_sh, needs_signals, write_program
from tests.tasks.test_purses import Login
from tests.world import DAY, HOUR

world, start = test_run.world, test_run.start

AT_ONCE = ("--max-wait", 0)
# For every Python that the runner starts: a clock that a file's name moves on, and naps a tenth as long.
MOVABLE_CLOCK = """
import os, time
real_time, real_sleep = time.time, time.sleep
ahead = os.path.join(os.path.dirname(__file__), "ahead")
time.time = lambda: real_time() + max(map(float, os.listdir(ahead)))
time.sleep = lambda seconds: real_sleep(seconds / 10)
"""
SHIM = '@ECHO off\r\nCALL :find_dp0\r\n{}"%dp0%\\node_modules\\@anthropic-ai\\claude-code\\{}"   %*\r\n'


@pytest.fixture
def set_ahead(tmp_path, monkeypatch):
    """Sets how many seconds the runners' clock is ahead of the real one."""
    (folder := tmp_path / "clock").mkdir()
    (folder / "sitecustomize.py").write_text(MOVABLE_CLOCK)
    monkeypatch.setenv("PYTHONPATH", str(folder))

    def set_to(seconds):
        (folder / "ahead" / str(seconds)).touch()

    (folder / "ahead").mkdir()
    set_to(0)
    return set_to


def run(*command, options=()):
    own = ["claude-task-run", "nightly", "--turns", "2", "--max-wait", "0", *options, "--"]
    return subprocess.run([*own, *command], capture_output=True, text=True, timeout=60)


def exit_at_once(start, *options, **variables):
    return finish(start("--turns", 6, *AT_ONCE, *options, env=os.environ | variables))[0]


def is_halted(world, session="j1"):
    world.hook("PostToolBatch", session)
    return "stopReason" in world.answered


# Whose purse


@pytest.mark.parametrize(
    ("name", "value", "code"),
    [
        ("CLAUDE_CODE_USE_BEDROCK", "true", 0),
        ("CLAUDE_CODE_USE_FOUNDRY", "1", 0),
        ("ANTHROPIC_AUTH_TOKEN", "made-up", 0),
        ("CLAUDE_CODE_USE_VERTEX", "false", 11),
        ("ANTHROPIC_API_KEY", "", 11),
    ],
)
def test_on_a_full_plan_a_job_starts_only_if_its_variables_name_another_purse(
    world, start, name, value, code
):
    world.measured(five=99)
    assert exit_at_once(start, **{name: value}) == code


@pytest.mark.parametrize("key", ["", "removed-by-the-command"])
def test_a_job_whose_session_shows_a_plan_is_paused_for_it(world, start, monkeypatch, key):
    world.measured(five=30)
    job = start("--turns", 2, "--max-wait", 360, code=STAY, env=os.environ | {"ANTHROPIC_API_KEY": key})
    enter(job, world, monkeypatch)
    read_meter(world, 98)
    assert before_a_request(world)[1] > 3 * HOUR


def test_a_job_is_judged_on_the_account_of_its_last_run(world, start, monkeypatch):
    own, other = Login(world, 1, 5 * DAY), Login(world, 1, 2 * DAY, five=70)
    other.work(25, "desk")
    own.work(25, "earlier")
    job = start("--turns", 2, code=STAY)
    enter(job, world, monkeypatch)
    spend(world, 2, "j1")
    monkeypatch.delenv(JOB_VARIABLE)
    assert finish(job)[0] == 0
    world.used, world.resets = other.used, other.resets
    catch_up(world)
    read_meter(world, 99, "desk")
    assert exit_at_once(start) == 0
    assert finish(start("--turns", 6, *AT_ONCE, description="new"))[0] == 11


@pytest.mark.parametrize("had_a_config", [False, True])
def test_a_billed_job_does_not_start_under_a_budget_that_has_never_been_readable(world, start, had_a_config):
    if had_a_config:
        world.configure("confirm_at = 70")
        world.text("status")
    world.measured(five=10).configure("[budget]\nday = $8")
    code, out, err = finish(start("--turns", 2, env=os.environ | {"ANTHROPIC_API_KEY": "made-up"}))
    assert (code != 0, out, "config.toml" in err) == (True, "", True)


def test_a_job_on_the_plan_does(world, start):
    world.configure("confirm_at = 70")
    world.text("status")
    world.measured(five=10).configure("[budget]\nday = $8")
    assert exit_at_once(start) == 0


# Lines and reservations


@pytest.mark.parametrize(("reserve", "code"), [(35, 11), (10, 0)])
def test_on_a_plan_with_only_a_week_a_jobs_reserve_is_of_the_week(world, start, reserve, code):
    del world.used["five_hour"]
    world.measured(seven=70)
    assert exit_at_once(start, "--reserve", reserve) == code


def test_beside_a_shorter_window_it_is_not(world, start):
    world.measured(five=10, seven=70)
    assert exit_at_once(start, "--reserve", 35) == 0


@pytest.mark.parametrize("reserve", [0, 60])
def test_a_job_larger_than_a_window_leaves_room_for_a_small_task(world, start, reserve):
    world.measured()
    world.now, world.resets["five_hour"] = world.now + 1, world.resets["five_hour"] + HOUR
    read_meter(world, 2, "s1")
    until_told(start("--turns", 400, "--reserve", reserve, code=STAY), "Starting")
    catch_up(world)
    estimate = world.estimate(3)
    assert estimate["verdict"] == "ok"
    assert 0 < estimate["windows"]["five_hour"]["others"] <= 100 - reserve


def test_no_request_of_a_jobs_parallel_sessions_meets_a_full_window(world, start, monkeypatch):
    world.points_per_turn = 1.5
    world.measured(five=60)
    enter(start("--turns", 1, code=STAY), world, monkeypatch)
    sessions = [f"j{n}" for n in range(6)]
    while sessions := [session for session in sessions if not is_halted(world, session)]:
        for session in sessions:
            world.turn(session, seconds=0)
        assert world.used["five_hour"] < 100
    assert world.used["five_hour"] > 75


def test_an_endless_loop_is_ended_at_the_limit(world, start, monkeypatch):
    world.measured(five=20)
    loop = STAY.replace("sys.stdin.read()", "import time\nwhile True: time.sleep(0.05)")
    job = start("--turns", 2, *AT_ONCE, code=loop)
    enter(job, world, monkeypatch)
    read_meter(world, 99)
    assert "refusal" in before_a_request(world)[0]
    assert job.wait(30) == 11


# The queue


def test_a_job_that_arrives_on_an_old_reading_starts_and_one_that_waits_keeps_waiting(
    world, start, set_ahead
):
    world.measured(five=97)
    waiting = start("--turns", 20, "--max-wait", 360, description="waiting")
    until_told(waiting, "Waiting for room")
    set_ahead(HOUR + 300)
    assert exit_at_once(start) == 0
    assert waiting.poll() is None
    set_ahead(4 * HOUR)
    assert finish(waiting)[:2] == (0, "ran\n")


def test_a_waiting_job_outlasts_a_typo_in_the_config(world, start, set_ahead):
    world.configure("[five_hour]\nreserve = 40")
    world.measured(five=58)
    job = start("--turns", 10, "--max-wait", 360)
    until_told(job, "Waiting for room")
    world.configure("[five_hour]\nreserve = forty")
    assert exit_at_once(start) == 11
    set_ahead(4 * HOUR)
    assert finish(job)[:2] == (0, "ran\n")


def test_jobs_that_slept_through_the_reset_and_their_longest_wait_all_run(world, start, set_ahead):
    world.measured(five=98)
    jobs = []
    for name in ("lint", "docs", "tests"):
        (world.root / name).mkdir()
        jobs.append(start("--turns", 4, "--max-wait", 300, description=name, cwd=world.root / name))
        until_told(jobs[-1], "at the latest")
    set_ahead(11 * HOUR)
    assert [finish(job)[:2] for job in jobs] == [(0, "ran\n")] * 3


@needs_signals
def test_a_suspended_job_holds_up_no_other(world, start, set_ahead):
    world.measured(five=98)
    suspended = start("--turns", 10, "--max-wait", 30, description="suspended")
    until_told(suspended, "Waiting for room")
    time.sleep(0.5)  # well into its wait
    suspended.send_signal(signal.SIGSTOP)
    set_ahead(DAY)
    catch_up(world)
    world.now += DAY - 30
    world.turn()
    assert exit_at_once(start) == 0


@needs_signals
def test_every_job_leaves_one_line_in_history(world, start):
    world.measured(five=20)
    assert finish(start("--turns", 2, code="raise SystemExit(4)", description="fails"))[0] == 4
    read_meter(world, 98, "s1")
    assert finish(start("--turns", 9, *AT_ONCE, description="gives up"))[0] == 11
    for number in (signal.SIGINT, signal.SIGKILL):
        job = start("--turns", 9, description=number.name)
        until_told(job, "Waiting for room")
        job.send_signal(number)
        finish(job)
    catch_up(world)
    assert sorted(task["description"] for task in world.history()) == [
        "SIGINT",
        "SIGKILL",
        "fails",
        "gives up",
    ]


# What the runner says


@needs_signals
def test_a_job_runs_and_keeps_its_exit_code_when_nobody_reads_its_log(start):
    reader, writer = os.pipe()
    os.close(reader)
    job = start("--turns", 2, code="print('ran'); raise SystemExit(5)", stderr=writer)
    os.close(writer)
    assert finish(job)[:2] == (5, "ran\n")


@pytest.mark.parametrize("is_heard", [False, True])
def test_the_runner_says_when_it_heard_from_no_session(world, start, monkeypatch, is_heard):
    world.measured(five=10)
    job = start("--turns", 2, code=STAY)
    enter(job, world, monkeypatch)
    if is_heard:
        spend(world, 1, "j1")
    code, _, err = finish(job)
    assert (code, "claude-task doctor" in err) == (0, not is_heard)


# The command


@pytest.mark.parametrize(
    ("config", "options", "command"),
    [
        ("[budget]\nmonth = 40", [], ["claude", "-p", "hello", "--bare"]),
        ("[seven_day]\nreserve = 5", [], ["claude", "--bare", "-p", "hello"]),
        ("", ["--reserve", "10"], ["claude", "--bare"]),
        pytest.param("[budget]\nday = 4", [], ["sh", "-c", "cd . && claude --bare -p 'a b'"], marks=needs_sh),
        pytest.param("[budget]\nday = 4", [], ["env", "A=1", "claude", "--bare"], marks=needs_sh),
    ],
)
def test_under_a_line_a_bare_client_is_refused(world, config, options, command):
    world.configure(config)
    ran = run(*command, options=options)
    assert (ran.returncode != 0, ran.stdout, "--bare" in ran.stderr) == (True, "", True)


@pytest.mark.parametrize(
    ("config", "command"),
    [
        ("", ["claude", "--bare"]),
        ("[budget]\nday = 4", ["claude", "-p", "Explain git clone --bare"]),
        pytest.param("[budget]\nday = 4", ["sh", "-c", "true --bare; claude -p hello"], marks=needs_sh),
    ],
)
def test_any_other_use_of_that_word_runs(world, config, command):
    world.configure(config)
    ran = run(*command)
    assert (ran.returncode, "Claude Code" in ran.stdout) == (0, True)


def test_the_plugin_is_brought_along_for_a_command_that_skips_the_users_settings(world, start):
    world.text("install", "--yes")
    code = "import os; print(os.environ['CLAUDE_CODE_PLUGIN_DIRS'])"
    job = start("--turns", 2, code=code, env=os.environ | {"CLAUDE_CODE_PLUGIN_DIRS": "theirs"})
    assert finish(job)[1].strip().split(os.pathsep) == ["theirs", str(world.claude / PLUGIN)]


@needs_sh
def test_a_job_in_the_background_lasts_until_its_session_has_ended(world, monkeypatch, set_ahead):
    world.measured(five=10)
    write_program(world.root / "bin" / "claude", 'echo "$2"')  # what follows `--settings`
    command = ["claude-task-run", "nightly", "--turns", "2", "--", "claude", "--bg", "Fix what fails"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as job:
        try:
            monkeypatch.setenv(JOB_VARIABLE, json.loads(job.stdout.readline())["env"][JOB_VARIABLE])
            catch_up(world)
            spend(world, 3, "j1")
            set_ahead(120)
            time.sleep(0.5)
            assert job.poll() is None
            world.stop(session="j1")
            set_ahead(240)
            assert job.wait(30) == 0
        finally:
            job.kill()
    monkeypatch.delenv(JOB_VARIABLE)
    world.now += 300
    assert [task["actual"]["turns"] for task in world.history()] == [3]


@needs_sh
def test_a_cancelled_job_in_the_background_lasts_until_its_session_has_been_told(
    world, monkeypatch, set_ahead
):
    world.measured(five=10)
    write_program(world.root / "bin" / "claude", 'echo "$2"')
    command = ["claude-task-run", "nightly", "--turns", "2", "--", "claude", "--bg", "Fix what fails"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as job:
        try:
            job_id = json.loads(job.stdout.readline())["env"][JOB_VARIABLE]
            catch_up(world)
            world.text("queue", "cancel", world.json("queue")["entries"][0]["id"])
            with pytest.raises(subprocess.TimeoutExpired):
                job.wait(2.5)
            monkeypatch.setenv(JOB_VARIABLE, job_id)
            assert "refusal" in world.request("j1")
            set_ahead(120)
            assert job.wait(30) == 11
        finally:
            job.kill()


@pytest.mark.parametrize(
    ("lead", "target", "before"),
    [("", "bin\\claude.exe", []), ('endLocal & title %COMSPEC% & "%_prog%"  ', "cli.js", ["node"])],
)
def test_npms_batch_file_gives_way_to_the_program_behind_it(tmp_path, lead, target, before):
    (shim := tmp_path / "claude.CMD").write_text(SHIM.format(lead, target))
    program = tmp_path.joinpath("node_modules", "@anthropic-ai", "claude-code", *target.split("\\"))
    assert behind_shim(str(shim)) == [*before, str(program)]


def test_a_batch_file_of_the_users_own_is_run_as_it_is(tmp_path):
    (script := tmp_path / "nightly.cmd").write_text("@git pull\r\n@claude -p %*\r\n")
    assert behind_shim(str(script)) == [str(script)]


@needs_sh
def test_a_prompt_arrives_whole_through_npms_batch_file(world):
    (shim := world.root / "bin" / "claude.cmd").write_text(SHIM.format("", "claude.exe"))
    shim.chmod(0o755)
    (package := shim.parent / "node_modules" / "@anthropic-ai" / "claude-code").mkdir(parents=True)
    show = "import json, sys; print(json.dumps(sys.argv[1:]))"
    write_program(package / "claude.exe", f'exec "{sys.executable}" -c "{show}" "$@"')
    prompt = 'Fix R&D\'s "report".\nKeep 100% of %PATH%.'
    assert json.loads(run("claude.cmd", "-p", prompt).stdout) == ["-p", prompt]


def test_one_that_calls_a_neighbour_is_too(tmp_path):
    (script := tmp_path / "nightly.cmd").write_text('@set ANTHROPIC_API_KEY=\r\n@"%~dp0\\claude.exe" %*\r\n')
    assert behind_shim(str(script)) == [str(script)]


@pytest.mark.parametrize(
    ("command", "model"),
    [
        (["python", "train.py", "--model", "resnet50"], None),
        (["./review.sh", "--model=Opus"], "opus"),
        (["claude", "--model=haiku", "--model", "fable"], "fable"),
        (["sh", "-c", "claude -p hello --model glm-5"], "glm-5"),
    ],
)
def test_only_a_model_that_is_meant_for_claude_code_prices_the_job(command, model):
    assert model_named_in(command) == model


def test_a_background_commands_own_settings_stand_however_they_are_spelled():
    assert as_a_setting(["claude", "--bg", "--settings=own.json"], {JOB_VARIABLE: "1"}) == []
