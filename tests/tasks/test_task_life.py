from random import Random

import pytest

from tests.world import DAY, HOUR, TURN_USD

NIGHT = 10 * HOUR


@pytest.fixture
def opened(world):
    """A task that is three turns in."""
    world.turn()
    world.json("work", "--turns", 8)
    world.work(3)
    return world


def settled(world):
    return [(task["actual"]["turns"], task["ending"], task["complete"]) for task in world.history()]


def test_a_forgotten_task_settles_after_thirty_idle_minutes(opened):
    opened.stop()
    opened.now += 29 * 60
    assert settled(opened) == []
    assert "▶ work" in opened.statusline()
    opened.now += 2 * 60
    assert "▶" not in opened.statusline()
    assert settled(opened) == [(3, "idle", True)]


@pytest.mark.parametrize("hooks", [True, False])
def test_a_late_done_does_not_take_in_the_next_mornings_work(opened, hooks):
    if hooks:
        opened.stop()
    opened.now += NIGHT
    if hooks:
        opened.prompt()
    opened.work(9)
    actual = opened.json("--done")["actual"]
    assert (actual["turns"], actual["usd"]) == (3, pytest.approx(3 * TURN_USD))


def test_the_next_estimate_settles_it_without_the_lead_up(opened):
    opened.stop()
    opened.prompt()
    opened.work(2)
    opened.json("next", "--turns", 5)
    assert settled(opened) == [(3, "replaced", True)]


def test_the_end_of_the_session_settles_it(opened):
    opened.stop()
    opened.hook("SessionEnd", reason="clear")
    assert settled(opened) == [(3, "session_end", True)]


def test_other_work_mixed_in_teaches_prices_but_not_turn_counts(opened):
    before = opened.learned()["turns_per_declared_turn"]
    opened.stop()
    opened.prompt("now something else")
    opened.work(30)
    opened.stop()
    opened.hook("SessionEnd")
    assert settled(opened) == [(33, "session_end", False)]
    assert (opened.learned()["turns_per_declared_turn"], opened.learned()["calibrated"]) == (before, 1)


@pytest.mark.parametrize(("event", "fields"), [("Interrupt", {}), ("StopFailure", {"error": "rate_limit"})])
def test_abandoned_work_teaches_prices_but_not_turn_counts(opened, event, fields):
    opened.hook(event, **fields)
    opened.now += 60
    opened.prompt()
    opened.turn()
    opened.json("something else", "--turns", 5)
    assert settled(opened) == [(3, "replaced", False)]


def test_work_abandoned_at_a_limit_does_not_take_in_later_work_as_its_own(opened):
    opened.hook("StopFailure", error="rate_limit")
    opened.now += NIGHT
    opened.prompt("something else")
    opened.work(20)
    opened.stop()
    opened.hook("SessionEnd")
    assert settled(opened) == [(23, "session_end", False)]


@pytest.mark.parametrize("wait", ["limit", "long tool call"])
def test_it_survives_a_wait_and_counts_only_active_minutes(opened, wait):
    opened.turn()
    if wait == "limit":
        opened.hook("StopFailure", error="rate_limit")
    opened.now += NIGHT
    assert settled(opened) == []
    if wait != "long tool call":
        opened.prompt("Your claude.ai usage limit has reset. Continue.")
    opened.work(4)
    done = opened.json("--done")
    assert (done["actual"]["turns"], done["complete"]) == (8, True)
    assert done["actual"]["minutes"] < 8


def test_background_agents_and_a_question_settle_once_with_all_their_cost(opened):
    opened.stop(running=["a1", "a2"])
    opened.agent("a1", 2)
    opened.prompt("how is it going?")
    opened.work(1)
    opened.stop(running=["a2"])
    opened.now += HOUR
    opened.agent("a2", 2)
    opened.prompt("<task-notification>done</task-notification>")
    opened.work(1)
    opened.stop()
    opened.now += HOUR
    [task] = opened.history()
    assert (task["actual"]["turns"], task["actual"]["agents"], task["complete"]) == (5, 2, True)
    assert task["actual"]["usd"] == pytest.approx(9 * TURN_USD)


def test_it_survives_compaction_and_the_model_is_reminded(opened):
    opened.write({"type": "system", "subtype": "compact_boundary"})
    assert '"work" is still open' in opened.hook("SessionStart", source="compact")["additionalContext"]
    opened.work(2, read=20_000)
    assert opened.json("--done")["actual"]["turns"] == 5


def test_a_task_that_never_began_teaches_nothing(world):
    world.measured(95)
    for turns in (30, 10):
        world.json("too big", "--turns", turns)
        world.work(1)
    world.stop("It would not fit.")
    world.hook("SessionEnd")
    assert world.history() == []


def test_smaller_work_after_a_declined_task_teaches_no_turn_count(world):
    world.measured(95)
    world.json("too big", "--turns", 40)
    world.work(1)
    world.stop("It would not fit. What now?")
    world.prompt("just fix the typo")
    world.work(3)
    world.hook("SessionEnd")
    assert settled(world) == [(4, "session_end", False)]


def test_work_that_follows_a_refusal_is_measured_anyway(world):
    world.measured(95)
    assert world.task(10, 4)["complete"]


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_events_counts_no_turn_twice_and_raises_no_error(world, seed):
    dice, turns = Random(seed), []
    actions = [
        lambda s: world.text("work", dice.randint(1, 90), "--agents", dice.randint(0, 5), session=s),
        lambda s: turns.append(world.turn(s, last=dice.random() < 0.3, shown=dice.random() < 0.8)),
        lambda s: turns.append(world.turn(s, output=dice.randint(1, 9_000), speed=dice.choice(["fast", ""]))),
        lambda s: world.turn(s, agent=f"a{dice.randrange(4)}", last=dice.random() < 0.5),
        lambda s: world.run(dice.choice(["--done", "--done", "--cancel", "--approve"]), session=s),
        lambda s: world.text(dice.choice(["status", "history", "report"]), session=s),
        lambda s: world.stop(dice.choice(["Done.", "Why?"]), dice.choice([[], ["a1"]]), s),
        lambda s: world.prompt(session=s),
        lambda s: world.launch(str(dice.random()), s),
        lambda s: world.hook(dice.choice(["Interrupt", "SessionEnd", "PostToolBatch", "SubagentStart"]), s),
        lambda s: setattr(world, "now", world.now + dice.choice([5, 100, 2_000, NIGHT])),
        lambda s: world.burn(dice.choice([0, 3, 40])),
    ]
    for _ in range(200):
        dice.choice(actions)(dice.choice(["s1", "s2"]))
    tasks = world.history()
    assert sum(task["actual"]["turns"] or 0 for task in tasks) <= len(turns)
    assert all((task["actual"]["usd"] or 0) >= 0 <= task["actual"]["minutes"] for task in tasks)
    assert not (world.state / "errors.jsonl").exists(), (world.state / "errors.jsonl").read_text()


@pytest.mark.parametrize("wait", ["question", "tool call"])
def test_no_wait_keeps_it_open_for_good(opened, wait):
    opened.turn()
    if wait == "question":
        opened.stop("Shall I use the new API?")
    opened.now += 10 * DAY
    assert [(task["actual"]["turns"], task["ending"]) for task in opened.history()] == [(4, "idle")]


def test_a_short_pause_is_not_counted_as_work(opened):
    opened.stop("Shall I use the new API?")
    opened.now += 200
    opened.prompt("yes")
    opened.work(5, seconds=15)
    assert opened.json("--done")["actual"]["minutes"] == pytest.approx(8 * 15 / 60, abs=0.1)


def test_long_work_after_a_prompt_is_no_lead_up_to_the_next_estimate(opened):
    opened.stop("Shall I use the new API?")
    opened.prompt("yes")
    opened.work(12)
    opened.json("next", "--turns", 5)
    assert settled(opened) == [(15, "replaced", False)]
