"""What the question about a task offers, and what each answer does."""

import re

from tests.stops.test_consent import size_for
from tests.stops.test_parking import states
from tests.stops.test_questions import RESET, question


def asked_about(world, five, *args):
    world.plugin().measured(five)
    world.prompt()
    estimate = world.json("Port the importer", *args)
    return estimate, world.relay("called")


def test_a_refusal_asks_with_its_chance_and_four_keys(world):
    estimate, asked = asked_about(world, 60, "--turns", 30)
    tenths = round(10 * estimate["windows"]["five_hour"]["chance"])
    heading, levels, outlook, _ = asked["ask"]["question"].splitlines()
    assert (estimate["verdict"], estimate["proceed"], estimate["recommended"]) == ("refuse", False, "start")
    assert re.fullmatch(rf"Port the importer: about \d+ points. {tenths} in 10 that it ends .*", heading)
    assert levels.startswith("5h 60% → ")
    assert outlook.startswith("If it reaches the limit, it goes on at 12:00.")
    start, wait, part, decline = asked["ask"]["options"]
    assert (start, wait, decline) == ("Start (recommended)", "Wait until 12:00", "Don't start")
    assert re.fullmatch(r"Do a first part: \d+ turns", part)
    assert asked["notify"] == heading


def test_start_stays_the_first_key_when_waiting_is_recommended(world):
    estimate, asked = asked_about(world, 95, "--turns", 20)
    assert estimate["recommended"] == "wait"
    assert asked["ask"]["options"][:2] == ["Start", "Wait until 12:00 (recommended)"]
    assert "chose to wait" in world.answer(asked, "Wait")["context"]
    assert "Start it now" in world.wake()["submit"] and world.now > RESET


def test_a_chance_is_never_shown_as_a_certainty(world):
    world.configure("confirm_at = 10")
    assert "Over 9 in 10" in asked_about(world, 30, "--turns", 1)[1]["ask"]["question"]
    world.json("work", "--turns", 500)
    assert "Under 1 in 10" in world.relay("called")["ask"]["question"]


def test_work_that_may_proceed_has_no_recommendation(world):
    assert world.estimate()["recommended"] is None
    assert world.measured(10).estimate(2)["recommended"] is None


def test_what_only_the_user_can_type_is_named_in_the_text_and_is_no_key(world):
    asked = question(world)["ask"]
    assert re.search(r"It would fit on (\w+) \(/model (?i:\1)\)", asked["question"])
    assert not any("/model" in option for option in asked["options"])


def test_a_refusal_with_nobody_attending_asks_nothing(world, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    assert not world.plugin(is_interactive=False).measured(95).json("work", "--turns", 30)["proceed"]
    assert "ask" not in world.relay("called", is_interactive=False)


def test_a_refusal_that_a_near_reset_settles_is_shown_as_parked_and_asks_nothing(world):
    world.plugin().measured(97)
    world.now = RESET - 300
    world.turn()
    world.json("work", "--turns", 20)
    assert "ask" not in world.relay("called")
    assert "will start at 12:00" in world.screen() and "REFUSE" not in world.screen()


def test_a_yes_to_a_refusal_covers_that_task_and_its_agents(world):
    _, asked = asked_about(world, 95, "--turns", 20, "--agents", 2)
    assert "said yes" in world.answer(asked, "Start")["context"]
    assert world.screen().startswith('claude-task: Starting "Port the importer"')
    assert [world.launch(f"t{n}") is None for n in range(3)] == [True, True, False]
    world.json("--cancel")
    assert not world.estimate(1)["proceed"]


def test_a_first_part_becomes_the_task(world):
    _, asked = asked_about(world, 60, "--turns", 30)
    turns = int(re.search(r"\d+", asked["ask"]["options"][2])[0])
    assert f"approved: {turns} turns" in world.answer(asked, "Do a first part")["context"]
    assert states(world) == [("Port the importer", "running")]
    assert "ask" not in world.relay("called")
    world.work(turns)
    assert world.json("--done")["estimate"]["turns"] == turns


def test_a_first_part_that_needs_a_yes_has_it_and_later_tasks_do_not(world):
    world.configure("confirm_at = 50")
    _, asked = asked_about(world, 60, "--turns", 30)
    assert "smaller task" in world.answer(asked, "Do a first part")["context"]
    assert states(world) == [("Port the importer", "running")]
    world.json("--cancel")
    assert not world.estimate(1)["proceed"]


def test_a_first_part_that_no_longer_fits_is_asked_about(world):
    _, asked = asked_about(world, 60, "--turns", 30)
    world.burn(35)
    world.turn()
    assert "ask" in world.answer(asked, "Do a first part")
    assert states(world) == [("Port the importer", "refused")]


def test_a_question_that_comes_back_says_what_has_changed(world):
    asked = question(world)
    withdrawn = {"ticket": asked["ticket"], "answer": {"withdrawn": True}}
    unchanged = world.relay("called", **withdrawn)
    assert unchanged["ask"] == asked["ask"] and "notify" not in unchanged
    world.burn(35)
    world.turn()
    again = world.answer(asked, "Start")["ask"]["question"]
    assert again.startswith("Since you were asked, 5h has gone from 60% to 96%.\nPort the importer")


def test_a_question_that_another_sessions_yes_has_settled_goes_away(world):
    asked = question(world, five=86)
    world.turn("s2")
    world.json("other", "--turns", 1, session="s2")
    assert world.json("--approve", session="s2")["proceed"]
    reply = world.relay("called", ticket=asked["ticket"], answer={"withdrawn": True})
    assert "ask" not in reply and "Go ahead" in reply["context"]


def test_a_choice_to_wait_stands_though_the_task_could_now_start(world):
    asked = question(world, five=86)
    world.turn("s2")
    world.json("other", "--turns", 1, session="s2")
    world.json("--approve", session="s2")
    world.answer(asked, "Wait")
    assert ("Port the importer", "parked") in states(world)


def test_the_clients_own_time_out_is_no_answer(world):
    asked = question(world)
    timed_out = {"error": "No response after 60s", "ms": 60_000}
    reply = world.relay("called", ticket=asked["ticket"], answer=timed_out)
    assert reply["ask"] == asked["ask"] and "context" not in reply


def test_a_yes_to_a_confirm_on_the_week_keeps_its_five_points(world):
    world.points_per_turn = 0.5
    world.plugin().measured(seven=86).json("work", "--turns", 2)
    asked = world.relay("called")
    assert asked["ask"]["options"][0] == "Start (recommended)"
    world.answer(asked, "Start")
    world.json("--cancel")
    assert world.estimate(2)["proceed"]
    world.used["seven_day"] += 6
    world.turn()
    assert not world.estimate(2)["proceed"]


def test_a_yes_to_a_refusal_on_the_week_does_not_silence_the_short_window(world):
    windows = world.plugin().measured(60, 100).json("work", "--turns", 10)["windows"]
    assert [window["verdict"] for window in windows.values()] == ["confirm", "refuse"]
    asked = world.relay("called")
    assert "don't ask again" not in asked["ask"]["options"][0]


def test_waiting_does_not_widen_a_later_yes(world):
    world.plugin().measured(60).json("work", "--turns", size_for(world, "confirm"))
    world.burn(35)
    world.turn()
    world.json("--wait")
    assert "ask" not in world.relay("called")
    assert [world.json("--approve")["proceed"] for _ in range(2)] == [False, True]


def test_a_task_that_was_told_to_wait_is_not_asked_about_when_it_wakes(world):
    world.plugin().measured(95).json("work", "--turns", 200)
    world.json("--wait")
    assert "Do not start" in world.wake()["submit"]
    assert "ask" not in world.relay("called")


def test_a_wait_leaves_no_question_due_for_the_next_task(world):
    world.plugin().measured(60).json("Large", "--turns", 30)
    world.json("--wait")
    assert world.json("Small", "--turns", 1)["proceed"]
    assert not world.relay("called")


def test_where_extra_usage_has_been_seen_a_refusal_says_so_and_recommends_waiting(world):
    world.measured(100).turn()
    world.prompt()
    world.now = RESET + 60
    estimate, asked = asked_about(world, 60, "--turns", 30)
    assert "Work past the limit is billed" in asked["ask"]["question"]
    assert estimate["recommended"] == "wait"
