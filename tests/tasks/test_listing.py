"""In a large history, not every transcript is looked at on every call. No spend may be lost by that."""

import os
import shutil

import pytest

from claude_task.books import listing
from claude_task.client.transcripts import projects
from tests.world import DAY, HOUR, TURN_USD, reply_row


@pytest.fixture
def large(world, monkeypatch):
    """Billed by the day. "old" is in the listing, but not among the latest; "ancient" is beyond its reach."""
    monkeypatch.setattr(listing, "KEPT_FROM_FILES", 1)
    monkeypatch.setattr(listing, "LATEST_SESSIONS", 2)
    world.configure("[budget]\nday = 100\n")
    start = world.now
    for session, age in (("ancient", 20 * DAY), ("old", 3 * DAY), ("recent", DAY)):
        world.now = start - age
        spend(world, session)
    world.now = start
    spend(world, "s1")
    world.estimate()
    return world


def spend(world, session, agent=None):
    """A billed response that no hook and no status line sees."""
    world.now += 1
    row = reply_row(f"msg_{next(world.serial)}", world.now, "us.anthropic.claude-opus-5-6")
    world.write(row, session=session, agent=agent)


def turns_billed(world, session="s1"):
    return round(world.json("status", session=session)["windows"]["day"]["used"] / TURN_USD)


@pytest.fixture
def listed(monkeypatch):
    folders = []
    list_project = projects.project_transcripts

    def noting(folder, since):
        folders.append(os.path.basename(folder))
        return list_project(folder, since)

    monkeypatch.setattr(projects, "project_transcripts", noting)
    return folders


@pytest.mark.parametrize("agent", [None, "a1"])
def test_the_latest_sessions_are_followed_without_listing_a_project(large, listed, agent):
    spend(large, "recent", "a0")
    assert turns_billed(large) == 2
    listed.clear()
    spend(large, "recent", agent)
    assert turns_billed(large) == 3
    assert listed == []


def test_only_a_project_that_has_changed_is_listed(large, listed):
    spend(large, "new")
    project = large.claude / "projects" / "-elsewhere"
    project.mkdir()
    shutil.copy2(large.transcript("new"), project)
    assert turns_billed(large) == 2
    assert sorted(listed) == ["-elsewhere", "-home-user-project"]

    listed.clear()
    shutil.rmtree(project)
    assert turns_billed(large) == 2
    assert listed == ["-elsewhere"]


@pytest.mark.parametrize("session", ["old", "ancient"])
def test_a_resumed_session_counts_as_soon_as_a_hook_hears_from_it(large, listed, session):
    large.hook("UserPromptSubmit", session, prompt="go", transcript_path=str(large.transcript(session)))
    spend(large, session)
    assert turns_billed(large) == 2
    assert listed == []


@pytest.mark.parametrize("session", ["old", "ancient"])
def test_a_resumed_session_with_no_hooks_sees_its_own_spend(large, session):
    spend(large, session)
    assert turns_billed(large, session) == 2


def test_spend_that_nothing_announced_is_in_after_the_next_walk(large, monkeypatch):
    monkeypatch.setattr(listing, "WALK_SECONDS", 2 * HOUR)  # longer than the bills stay open
    spend(large, "old")
    large.now += HOUR
    assert turns_billed(large) == 1
    large.now += HOUR
    assert turns_billed(large) == 2


def test_the_meter_keeps_no_lesson_from_before_the_next_walk(large, monkeypatch):
    monkeypatch.setattr(listing, "WALK_SECONDS", 2 * HOUR)
    large.turn("on-a-plan")
    large.json("status")
    for _ in range(20):
        large.turn("old", shown=False)
        large.turn("on-a-plan")
    large.now += HOUR
    without_old = large.json("status", session="on-a-plan")["model"]
    large.now += HOUR
    after_the_walk = large.json("status", session="on-a-plan")["model"]
    (large.state / "meter.json").unlink()
    assert after_the_walk == large.json("status", session="on-a-plan")["model"] != without_old


def test_a_report_looks_at_every_file(large):
    spend(large, "old")
    assert large.json("report", "--days", 2)["totals"]["responses"] == 3


def test_a_small_history_is_walked_every_time(world):
    world.configure("[budget]\nday = 100\n")
    spend(world, "s1")
    world.estimate()
    assert not (world.state / "cache" / "listing").exists()


@pytest.mark.parametrize("mishap", ["damage", "a clock set back"])
def test_a_listing_that_cannot_be_trusted_is_made_again(large, mishap):
    if mishap == "damage":
        path = large.state / "cache" / "listing"
        path.write_bytes(path.read_bytes().replace(b"old", b"odd"))
    else:
        large.now -= 0.5
    large.write(reply_row("late", large.now - 1, "us.anthropic.claude-opus-5-6"), session="old")
    assert turns_billed(large) == 2
