"""Files that another process holds, and missing drives. The errors are faked, so these run everywhere."""

import builtins
import errno
import os
import time

import pytest

from claude_task.store import files, jobs
from tests.platforms import IS_WINDOWS
from tests.world import limits

FOR_GOOD = 1_000_000


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(time, "sleep", taken.append)
    return taken


@pytest.fixture
def refuse(monkeypatch, pauses):
    """Makes a function fail as it does on Windows, so many times, for paths with a given ending."""
    monkeypatch.setattr(files, "OPEN_FILES_ARE_LOCKED", True)

    def start_refusing(module, name, ending, times):
        function = getattr(module, name)

        def refusing(*args, **options):
            nonlocal times
            for argument in args:
                if times and str(argument).endswith(ending):
                    times -= 1
                    raise PermissionError(errno.EACCES, "Access is denied", argument)
            return function(*args, **options)

        monkeypatch.setattr(module, name, refusing)

    return start_refusing


def test_a_write_waits_for_a_reader(world, refuse, pauses):
    refuse(os, "replace", "board.json", times=3)
    world.json("work", "--turns", 5)
    assert len(pauses) == 3
    assert len(world.json("status")["tasks"]) == 1


def test_a_write_waits_for_a_reader_that_really_holds_the_file(world, monkeypatch):
    world.statusline(limits(10))
    with open(world.state / "limits.json", "rb") as reader:
        monkeypatch.setattr(time, "sleep", lambda seconds: reader.close())
        world.statusline(limits(20), cost={"total_cost_usd": 1, "total_api_duration_ms": 1_000})
        assert reader.closed == IS_WINDOWS
    assert world.used_now() == {"five_hour": 20}


def test_a_reader_waits_for_a_file_that_is_being_replaced(world, refuse, pauses):
    world.measured(99)
    refuse(builtins, "open", "limits.json", times=3)
    assert world.launch("t1")
    assert len(pauses) == 3


def test_the_queue_waits_for_a_job_that_is_being_removed(world, refuse, pauses):
    (folder := world.state / "jobs" / "ended").mkdir(parents=True)
    for name in (jobs.ALIVE, jobs.TERMS):
        (folder / name).touch()
    refuse(builtins, "open", jobs.ALIVE, times=3)
    assert world.json("queue")["entries"] == []
    assert len(pauses) == 3


def test_a_write_soon_gives_up_and_loses_nothing(world, refuse, pauses):
    world.json("work", "--turns", 5)
    refuse(os, "replace", "board.json", times=FOR_GOOD)
    result = world.run("--cancel")
    assert (result.code, result.err.count("\n"), "Access is denied" in result.err) == (1, 1, True)
    assert 0 < sum(pauses) < 1
    assert len(world.json("status")["tasks"]) == 1
    assert not list(world.state.rglob("*-tmp"))


@pytest.mark.parametrize("held", ["board.json", files.TEMPORARY], ids=["the board", "every file"])
def test_a_denial_stands_when_it_cannot_be_saved(world, refuse, held):
    world.measured(99)
    refuse(os, "replace", held, times=FOR_GOOD)
    assert "takes 5h from 99%" in world.launch("t1")
    assert "Access is denied" in (world.state / "errors.jsonl").read_text()


def test_other_systems_do_not_wait_since_their_refusals_last(world, refuse, pauses, monkeypatch):
    monkeypatch.setattr(files, "OPEN_FILES_ARE_LOCKED", False)
    refuse(os, "replace", "board.json", times=1)
    assert "not recorded" in world.text("work", "--turns", 5)
    assert pauses == []


@pytest.fixture
def missing_drive(monkeypatch):
    """The state folder. Neither it nor any folder above it exists or can be made."""
    state = os.path.abspath("/unplugged/state")
    is_folder, make_folder = os.path.isdir, os.mkdir

    def is_missing(path):
        return state.startswith(str(path)) or str(path).startswith(state)

    def make_unless_missing(path, *args):
        if is_missing(path):
            raise FileNotFoundError(errno.ENOENT, "The system cannot find the path specified", path)
        make_folder(path, *args)

    monkeypatch.setattr(os.path, "isdir", lambda path: not is_missing(path) and is_folder(path))
    monkeypatch.setattr(os, "mkdir", make_unless_missing)
    monkeypatch.setenv("CLAUDE_TASK_HOME", state)
    return state


@pytest.mark.parametrize("command", [("work", 5), ("--done",), ("status",), ("history",), ("report",)])
def test_a_command_says_that_the_drive_is_missing(world, missing_drive, command):
    result = world.run(*command)
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert f"The drive that holds {missing_drive} is missing" in result.err


def test_a_missing_drive_disturbs_neither_the_status_line_nor_the_hooks(world, missing_drive):
    assert "5h 62%" in world.statusline(limits(62))
    assert (world.launch("t1"), world.prompt(), world.stop()) == (None, None, {})


def test_a_write_to_a_missing_drive_fails_like_any_other_write(missing_drive):
    with pytest.raises(FileNotFoundError):
        files.save(os.path.join(missing_drive, "board.json"), {})
