"""Damage that still parses, a wrong clock, and a rebuild from very many transcripts."""

import json
import shutil
from random import Random

import pytest
from filelock import FileLock, Timeout

from claude_task.books import library
from claude_task.store.errorlog import errors_since, log_error
from claude_task.store.home import home_in
from tests.world import DAY, limits, reply_row

COMMANDS = [("work", "--turns", 5), ("status",), ("history",), ("report",), ("--done",)]


@pytest.mark.parametrize("seed", range(4))
def test_no_flipped_bit_gives_an_error_or_a_wrong_level(world, seed):
    dice = Random(seed)
    world.measured(60).task(5, 7)
    world.now += 1_000
    world.json("open", "--turns", 9)
    world.work(3)
    world.prompt()
    level = world.used_now()
    shutil.copytree(world.state, sound := world.root / "sound")
    for _ in range(25):
        shutil.rmtree(world.state)
        shutil.copytree(sound, world.state)
        path = dice.choice(sorted(path for path in world.state.rglob("*.*") if path.is_file()))
        data = bytearray(path.read_bytes())
        place = dice.randrange(len('{"format":2,'), len(data))
        data[place] ^= 1 << dice.randrange(7)
        path.write_bytes(data)
        world.prompt()
        assert world.used_now() == pytest.approx(level, abs=1), (path, place)
        assert [world.run(*command).code for command in COMMANDS] == [0] * len(COMMANDS)
        assert not list(world.state.glob("errors*")), (path, place)


def test_damage_among_a_long_sessions_older_responses_is_read_again(world):
    world.work(700, shown=False, seconds=1)
    before = world.json("report")
    [entry] = (world.state / "cache" / "transcripts").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"turn", b"turo", 1))
    assert world.json("report") == before


@pytest.mark.parametrize(
    ("part", "field", "value"),
    [
        ("actual", "turns", -1),
        ("actual", "usd", float("nan")),
        ("actual", "rise", {"five_hgur": 1}),
        ("quote", "usd", 0),
        ("quote", "spread", 0),
        ("request", "turns", 0),
    ],
)
def test_a_history_line_with_an_impossible_figure_is_skipped_and_reported(world, part, field, value):
    world.measured().task(5, 7)
    world.now += 200
    world.json("status")
    [month] = (world.state / "history").iterdir()
    line = json.loads(month.read_text())
    line[part][field] = value
    month.write_text(json.dumps(line) + "\n")
    assert world.history() == []
    assert [world.run(*command).code for command in COMMANDS] == [0] * len(COMMANDS)
    assert "cannot be read" in world.run("doctor").out


def test_lost_readings_are_not_refilled_from_an_idle_session(world):
    world.work(10, session="idle")
    old = world.payload("idle", world.reading(), cost=world._cost("idle"))
    world.call("statusline", stdin=json.dumps(old))
    world.measured(95)
    (world.state / "limits.json").write_text("{")
    assert "5h 95%" in world.call("statusline", stdin=json.dumps(old)).out
    assert world.used_now()["five_hour"] == 95


def test_learning_and_tasks_resume_after_a_clock_that_was_ahead(world):
    world.resets["seven_day"] += 3 * DAY
    world.now += 3 * DAY
    for step in range(2):
        world.now += 1_000
        world.cost["s1"] = step + 1
        world.statusline(limits(seven=0, seven_reset=world.resets["seven_day"]))
    world.json("work", "--turns", 30)
    world.hook("SessionEnd", "s2")
    world.now -= 3 * DAY
    world.json("status")
    world.work(30)
    assert world.json("--done")["actual"]["points"]["five_hour"] == pytest.approx(30, rel=0.1)
    assert world.json("work", "--turns", 5, session="s2")["verdict"] == "ok"
    assert len(world.json("status")["tasks"]) == 1


def test_transcripts_are_not_read_under_the_lock(world, monkeypatch):
    world.measured().json("open", "--turns", 9, session="s2")
    world.work(3, session="s2")
    shutil.rmtree(world.state / "cache")
    was_locked = []
    scan = library.scan

    def noting_the_lock(*args):
        try:
            with FileLock(world.state / "lock", timeout=0):
                was_locked.append(False)
        except Timeout:
            was_locked.append(True)
        return scan(*args)

    monkeypatch.setattr(library, "scan", noting_the_lock)
    world.json("work", "--turns", 5)
    assert was_locked == [False, False]


def test_a_rebuild_reads_only_the_latest_files_and_still_finds_the_rate(world, monkeypatch):
    monkeypatch.setattr(library, "MOST_FILES_AT_ONCE", 15)
    for n in range(60):
        world.turn(session=f"many{n}", seconds=60)
    world.write(reply_row("own", world.now - 3_000, tokens={"output_tokens": 1}))
    rate = world.learned()["pct5h_per_usd"]
    assert rate == pytest.approx(25, rel=0.2)
    assert len(list((world.state / "cache" / "transcripts").iterdir())) < 20


def test_a_step_that_is_partly_out_of_reach_teaches_nothing(world, monkeypatch):
    monkeypatch.setattr(library, "MOST_FILES_AT_ONCE", 15)
    world.points_per_turn = 0.2
    for n in range(60):
        world.turn(session=f"many{n}", shown=n == 59)
    assert world.learned()["pct5h_per_usd"] is None


def test_doctor_counts_a_damaged_week(world):
    world.measured()
    (world.state / "weeks.jsonl").write_text("{\n")
    assert "weeks.jsonl" in world.run("doctor").out


@pytest.mark.parametrize("name", ["rejections.jsonl", "compactions.jsonl"])
def test_doctor_counts_the_damaged_lines_of_each_log(world, name):
    world.measured()
    (world.state / name).write_text("junk\n")
    assert name in "".join(world.run("doctor").out.split())


def test_errors_are_counted_across_the_logs_rotation(world):
    home = home_in(str(world.state), "")
    for _ in range(150):
        log_error(home, "hook", "x" * 500, world.now)
    assert len(errors_since(home, 0)) == 150
