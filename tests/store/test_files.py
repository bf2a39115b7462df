import json
import shutil
import stat

import pytest

from claude_task.store.files import FORMAT
from tests.conftest import SAMPLES
from tests.platforms import needs_file_modes
from tests.world import DAY, FABLE, START


def test_version_1_opens_whole(world):
    shutil.copytree(SAMPLES / "state-v1", world.state)
    world.now = START + 2_000
    status = world.json("status")
    assert [task["description"] for task in world.history()] == ["Fix the parser", "報告書を書く"]
    assert [task["description"] for task in status["tasks"]] == ["Still open"]
    assert status["windows"]["seven_day"]["reading"] == 86
    assert status["model"]["pct5h_per_usd"] > 0
    assert world.estimate(1, session="s2")["override"] == "approved"
    assert "▶ Still open" in world.statusline()
    assert not [*world.state.rglob("*.damaged"), *world.state.glob("errors*")]


def test_version_1s_reservations_and_denials_still_hold(world):
    shutil.copytree(SAMPLES / "state-v1", world.state)
    world.now = START + 1_700
    board = json.loads((world.state / "board.json").read_text())
    launch = {"id": "t", "session": "s3", "at": world.now, "type": "Plan", "loads": [0.1, 0.1]}
    (world.state / "board.json").write_text(json.dumps(board | {"launches": [launch], "denied": [launch]}))
    assert world.estimate(1, session="s2")["windows"]["five_hour"]["others"] == pytest.approx(12.5, abs=0.1)
    assert world.json("--approve", session="s3")["approved_launches"] == 1


@pytest.mark.parametrize("field", ["started_at", "agents_usd", "as_priced"])
def test_a_history_line_with_a_renamed_field_is_reported_and_kept(world, field):
    world.task(5, 5)
    [month] = (world.state / "history").iterdir()
    month.write_text(renamed := month.read_text().replace(f'"{field}"', '"other_name"'))
    world.now += 200
    world.task(5, 5)
    assert len(world.history()) == 1
    messages = [check["message"] for check in json.loads(world.run("doctor", "--json").out)["checks"]]
    assert any(f"left out: 1, in {month}" in message for message in messages)
    assert renamed in month.read_text()


@pytest.fixture
def stored_paths(world):
    world.measured().task(5, 5)
    world.prompt()
    world.hook("SessionEnd")
    return [world.state, *world.state.rglob("*")]


@needs_file_modes
def test_every_file_is_owner_only(stored_paths):
    for path in stored_paths:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_every_file_is_versioned(stored_paths):
    for path in stored_paths:
        if path.suffix in (".json", ".jsonl"):
            assert all(json.loads(line)["format"] == FORMAT for line in path.read_text().splitlines())


@pytest.mark.parametrize("damage", [b"", b"\0\0\0", b"[]", b'{"format": 1, "tasks": 5, "x": []'])
def test_damaged_files_are_set_aside_and_history_survives(world, damage):
    world.measured().task(5, 5)
    for path in [*world.state.glob("*.json"), *world.state.glob("*/*.json"), *world.state.glob("cache/*/*")]:
        path.write_bytes(damage)
    assert world.estimate()["windows"]["five_hour"]["points"]
    assert world.learned()["calibrated"] == 1
    assert "5h 33%" in world.statusline(world.reading())
    assert (world.state / "board.json.damaged").read_bytes() == damage


def test_a_damaged_history_line_is_kept_and_costs_only_itself(world):
    world.task(5, 5)
    [month] = (world.state / "history").iterdir()
    month.write_bytes(month.read_bytes() + b'{"format":1,"id":"to')
    world.task(5, 5)
    assert len(world.history()) == 2
    assert b'"id":"to\n' in month.read_bytes()


@pytest.mark.parametrize("name", ["board.json", "limits.json", "meter.json", "history/2027-01.jsonl"])
def test_a_file_from_a_newer_version_is_refused_and_left_alone(world, name):
    world.measured().task(5, 5)
    (world.state / name).write_text(newer := '{"format": 99, "future": true}\n')
    world.turn()
    world.stop()
    result = world.run("work", 5)
    assert (result.code, "Upgrade claude-task" in result.err) == (1, True)
    assert (world.state / name).read_text() == newer


def test_the_state_folder_stays_bounded_over_a_year_and_history_is_kept(world):
    for_good = {"history", "weeks.jsonl"}
    counts = []
    for day in range(0, 365, 3):
        world.now, session = START + day * DAY, f"day{day}"
        world.prompt(session=session)
        world.json("work", "--turns", 2, session=session)
        world.work(2, session=session)
        world.hook("SessionEnd", session)
        world.transcript(f"day{day - 30}").unlink(missing_ok=True)
        kept = [path for path in world.state.rglob("*") if path.is_file() and not for_good & set(path.parts)]
        counts.append((len(kept), sum(path.stat().st_size for path in kept)))
    assert counts[-1][0] <= counts[20][0]
    assert counts[-1][1] < 1.2 * counts[20][1]
    assert len(world.history()) == len(counts)


def test_a_lost_meter_is_learned_again_from_readings_that_are_weeks_old(world):
    world.measured(80)  # another device took most of this, so the last reading alone would mislead
    world.now += 25 * DAY
    world.json("work", "--turns", 2)  # a command that writes also tidies up
    rate = world.learned()["pct5h_per_usd"]
    (world.state / "meter.json").unlink()
    assert rate > 0
    assert world.learned()["pct5h_per_usd"] == pytest.approx(rate)


def test_a_session_is_remembered_through_a_week_of_silence(world):
    world.statusline(model={"id": FABLE})
    world.now += 7 * DAY
    world.json("work", "--turns", 2, session="s2")  # a command that writes also tidies up
    assert world.estimate()["model"] == FABLE


def test_version_1s_sessions_stay_on_its_account_when_another_appears(world):
    shutil.copytree(SAMPLES / "state-v1", world.state)
    world.now = START + 2_000
    world.resets["seven_day"] += DAY
    world.work(2, session="other login")
    assert world.json("status")["windows"]["seven_day"]["reading"] == 86
