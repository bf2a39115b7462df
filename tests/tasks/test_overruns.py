"""Work that outruns its estimate, and the cold prompt."""

import re

from tests.world import HOUR


def turns_with_hooks(world, turns):
    """What the model is told before each request."""
    told = []
    for _ in range(turns):
        world.turn()
        told.append(world.hook("PostToolBatch").get("additionalContext", ""))
    return told


def test_an_overrun_is_told_only_when_the_rest_would_be_refused(world):
    world.points_per_turn = 0.5
    world.measured(20)
    world.prompt()
    world.json("Quick fix", "--turns", 6)
    assert not any(turns_with_hooks(world, 22))
    world.used["five_hour"] = 80
    told = [line for line in turns_with_hooks(world, 24) if "bad case" in line]
    assert len(told) == 1
    assert '"Quick fix" has passed its bad case' in told[0]


def overruns_in(told):
    return [turn for turn, line in enumerate(told) if "bad case" in line]


def overrunning_from(world, level):
    world.measured(level)
    world.prompt()
    world.json("Quick fix", "--turns", 4)


def test_an_overrun_is_told_once_though_it_is_judged_again(world):
    world.points_per_turn = 0.5
    overrunning_from(world, 55)
    assert len(overruns_in(turns_with_hooks(world, 76))) == 1


def test_an_overrun_is_told_again_in_the_next_window(world):
    overrunning_from(world, 62)
    assert len(overruns_in(turns_with_hooks(world, 24))) == 1
    world.resets["five_hour"] += 5 * HOUR
    world.used["five_hour"] = 60
    world.now += 4 * HOUR
    assert len(overruns_in(turns_with_hooks(world, 12))) == 1


def test_an_overrun_adds_nothing_to_the_notice_of_a_near_limit(world):
    overrunning_from(world, 70)
    world.used["five_hour"] = 82
    told = [line for line in turns_with_hooks(world, 17) if line]
    assert len(told) == 1
    assert "fills in about" in told[0]


def test_an_overrun_is_not_told_while_it_could_double_and_stay_clear(world):
    overrunning_from(world, 6)
    [turn] = overruns_in(turns_with_hooks(world, 70))
    assert 55 < 6 + turn < 70  # and not at 43%, where the bad case first reaches the limit


def test_an_overrun_counts_what_other_work_has_reserved(world):
    world.measured(6).json("Other", "--turns", 10, session="s2")
    world.prompt()
    world.json("Quick fix", "--turns", 4)
    [turn] = overruns_in(turns_with_hooks(world, 50))
    assert turn < 40  # alone, it is told at 56


def limits_overrun_in(told):
    return re.findall(r"could take (\w+) from", "".join(told))


def test_an_overrun_names_the_week_when_only_the_week_cannot_wait(world):
    overrunning_from(world, 6)
    told = turns_with_hooks(world, 30)
    world.used["seven_day"] = 94
    assert limits_overrun_in(told + turns_with_hooks(world, 12)) == ["7d"]


def test_an_overrun_of_one_limit_does_not_bring_back_that_of_another(world):
    overrunning_from(world, 6)
    told = turns_with_hooks(world, 30)
    world.used["seven_day"] = 94
    told += turns_with_hooks(world, 28)
    world.resets["five_hour"] += 5 * HOUR
    world.used["five_hour"] = 0
    world.now += 4 * HOUR
    world.points_per_turn = 0.5
    assert limits_overrun_in(told + turns_with_hooks(world, 32)) == ["7d", "5h"]


def test_other_sessions_reserve_for_what_is_left_of_an_overrun(world):
    world.measured(10)
    world.prompt()
    world.json("Quick fix", "--turns", 6)
    turns_with_hooks(world, 22)
    assert world.estimate(1, session="s2")["windows"]["five_hour"]["others"] >= 3


def test_work_with_no_estimate_is_judged_from_its_eighth_turn(world):
    world.measured(72)
    world.prompt()
    told = turns_with_hooks(world, 8)
    assert ["no estimate" in line for line in told] == [False] * 7 + [True]
    assert "no estimate" in world.shown


def cold(world, context):
    world.measured(10)
    world.turn(read=context)
    world.stop()
    world.now += 2 * HOUR
    return lambda kind="composer": world.relay("prompt", event={"origin": {"kind": kind}})


def test_a_costly_cold_prompt_is_asked_about_once_and_only_if_typed(world):
    submit = cold(world, 300_000)
    assert "ask" not in submit("task-notification")
    asked = submit()
    assert "/clear would save" in asked["ask"]["question"]
    assert asked["ask"]["until"] - world.now < 600
    assert world.answer(asked, asked["ask"]["options"][1], "prompt")["refusal"]
    assert "refusal" not in world.relay("prompt", ticket=asked["ticket"], answer={"withdrawn": True})
    assert "ask" not in submit()


def test_clearing_saves_all_but_the_cost_of_a_fresh_start(world):
    question = cold(world, 300_000)()["ask"]["question"]
    rebuild, saved = map(int, re.findall(r"about (\d+) points", question))
    assert 0.8 * rebuild < saved < rebuild


def test_a_cheap_cold_prompt_is_just_sent(world):
    assert "ask" not in cold(world, 30_000)()


def test_an_overrun_that_was_told_for_one_limit_does_not_hide_another(world):
    overrunning_from(world, 50)
    assert len(overruns_in(turns_with_hooks(world, 27))) == 1
    world.used["seven_day"] = 93
    assert ["take 7d" in line for line in turns_with_hooks(world, 12) if "bad case" in line] == [True]
