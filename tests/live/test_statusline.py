import json
import os
import subprocess

import pytest

from claude_task.view.text import width
from tests.conftest import SAMPLES
from tests.world import DAY, HOUR, START, limits


def respond(world, rate_limits, session="s1"):
    world.cost[session] = world.cost.get(session, 0) + 0.01
    world.now += 1
    return world.statusline(rate_limits, session)


def test_the_line(world):
    world.measured(20, 41)
    world.json("Write the report", 30, "--turns", 5)
    world.work(18)
    line = world.statusline(world.reading())
    assert line.startswith(
        "project · Opus 5.6 · 5h 38% (+18) ↻12:00 · 7d 43% (+2) · ▶ Write the report ~30m [5h+"
    )


@pytest.mark.parametrize("sample", sorted((SAMPLES / "statusline").iterdir()), ids=lambda path: path.stem)
def test_every_captured_payload_draws_and_is_recorded(world, sample):
    world.now, sent = 1_798_874_000, json.loads(sample.read_text()).get("rate_limits", {})
    assert world.call("statusline", stdin=sample.read_bytes()).out.startswith("project · ")
    assert world.used_now() == pytest.approx(
        {name: window["used_percentage"] * (window["resets_at"] > world.now) for name, window in sent.items()}
    )
    assert not (world.state / "errors.jsonl").exists()


def test_the_measure_event_is_captured_silently(world):
    world.now = 1_798_874_000
    assert world.call("statusline", stdin=(SAMPLES / "session.measure.json").read_bytes()).out == ""
    assert world.used_now() == {"five_hour": 24, "seven_day": 41}


@pytest.mark.parametrize("missing", [None, {}, {"five_hour": None}, limits(seven=41)])
def test_missing_is_not_zero(world, missing):
    respond(world, limits(62, 41))
    assert "5h 62%" in respond(world, missing, "s2")
    assert "5h 0%" not in respond(world, missing, "s2")
    assert world.used_now() == {"five_hour": 62, "seven_day": 41}


@pytest.mark.parametrize("seen_before", [True, False])
def test_an_idle_session_cannot_overwrite_a_newer_reading(world, seen_before):
    if seen_before:
        respond(world, limits(15), "idle")
    respond(world, limits(62))
    for _ in range(2):
        assert "5h 62%" in world.statusline(limits(15), "idle")
    assert world.used_now() == {"five_hour": 62}


def test_a_new_sessions_first_response_counts_as_new(world):
    respond(world, limits(62))
    world.prompt(session="headless")
    assert "5h 15%" in respond(world, limits(15), "headless")


def test_repeating_a_reading_does_not_make_it_fresh(world):
    respond(world, limits(62))
    world.now += HOUR
    world.statusline(limits(62))
    assert "read 60 min ago" in world.text("status")


@pytest.mark.parametrize("moved", [1, 3 * DAY])
def test_a_new_response_wins_even_if_it_is_lower(world, moved):
    respond(world, limits(seven=91))
    respond(world, limits(seven=1, seven_reset=START + 3 * DAY + moved))
    window = world.json("status")["windows"]["seven_day"]
    assert (window["used"], window["resets_at"]) == (1, START + 3 * DAY + moved)


@pytest.mark.parametrize(
    "bad",
    [
        *(limits(used) for used in (START, float("nan"), float("inf"), True, -1, 101, "50", [])),
        limits(50, five_reset=START + 900 * DAY),
        limits(50, five_reset=START * 1000),
        limits(50, five_reset=None),
    ],
)
def test_impossible_readings_are_discarded(world, bad):
    respond(world, limits(20))
    respond(world, bad)
    assert world.used_now() == {"five_hour": 20}


@pytest.mark.parametrize(("sent", "used"), [(0.5, 0.5), (1, 1), (28.999999999999996, 29), (0, 0)])
def test_small_numbers_are_percents(world, sent, used):
    assert f"5h {used}%" in respond(world, limits(sent))
    assert world.used_now() == {"five_hour": used}


def test_two_config_folders_have_separate_state(world, monkeypatch):
    monkeypatch.delenv("CLAUDE_TASK_HOME")
    respond(world, limits(62))
    assert world.used_now() == {"five_hour": 62}
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(world.root / "work" / "claude"))
    assert world.used_now() == {}


def test_a_cold_cache_shows_with_its_cost(world):
    world.turn(read=98_000)
    assert "cold" not in world.statusline()
    world.now += HOUR
    assert "cold cache $0.80" in world.statusline()


@pytest.mark.parametrize("columns", range(30, 130, 7))
def test_the_model_and_task_give_way_but_never_the_limits_or_folder(world, monkeypatch, columns):
    world.measured(38, 41)
    world.json("報告書を書く 🎉 " * 5, 30)
    monkeypatch.setenv("COLUMNS", str(columns))
    line = world.statusline(world.reading())
    assert width(line) <= columns
    assert all(part in line for part in ("project", "5h 38%", "7d 41%"))


def test_names_are_shown_as_text(world):
    line = world.statusline(
        workspace={"project_dir": "/a/b\x1b]0;x\x07\nc"}, model={"display_name": "\x1b[2J"}
    )
    assert line.startswith(r"b\x1b]0;x\x07\nc · \x1b[2J")


def test_a_session_id_cannot_name_a_path(world):
    respond(world, limits(20), "../../escape")
    assert all(world.state in path.parents for path in world.files() if "escape" in path.name)


def start(*args, **variables):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    return subprocess.Popen(["claude-task-statusline", *args], env=os.environ | variables, **pipes)


PAYLOAD = json.dumps({"session_id": "s", "cwd": "/報告", "model": {"id": "opus"}}).encode()


def test_utf8_on_a_legacy_code_page_and_a_stdin_that_never_closes():
    with start(PYTHONIOENCODING="cp1252", LANG="C") as process:
        process.stdin.write(PAYLOAD)
        process.stdin.flush()
        assert process.stdout.read().decode().startswith("報告 · opus")
        assert process.wait() == 0


@pytest.mark.parametrize("padding", [0, 4])
def test_padding_narrows_the_line(world, monkeypatch, padding):
    world.measured(38, 41)
    full = world.statusline(world.reading())
    (world.claude / "settings.json").write_text(json.dumps({"statusLine": {"padding": padding}}))
    monkeypatch.setenv("COLUMNS", str(width(full) + 4))
    assert (world.statusline(world.reading()) == full) == (padding == 0)
    assert width(world.statusline(world.reading())) <= width(full) - 2 * padding
