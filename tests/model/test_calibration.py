import shutil
from random import Random

import pytest

from tests.world import HAIKU, TURN_USD


@pytest.fixture(autouse=True)
def roomy_plan(world):
    world.points_per_turn = 0.02
    world.turn()


def test_a_steady_user_gets_exact_forecasts_and_a_tight_bad_case(world):
    for _ in range(40):
        world.task(8, 8)
    usd = world.estimate(8)["usd"]
    assert usd["expected"] == pytest.approx(8 * TURN_USD, rel=0.07)
    assert 1 <= usd["high"] / usd["expected"] < 1.5


def test_a_declarer_who_guesses_high_is_corrected(world):
    for _ in range(45):
        world.task(10, 4)
    assert world.estimate(10)["turns"]["expected"] == pytest.approx(4, rel=0.15)


def test_minutes_are_learned_as_turns_per_declared_minute(world):
    for _ in range(10):
        world.json("work", 40)
        world.work(10)
        world.json("--done")
    assert world.learned()["turns_per_min"] == pytest.approx(0.25, rel=0.15)


def test_a_larger_alpha_learns_faster(world):
    for _ in range(3):
        world.task(10, 4)
    slow = world.estimate(10)["turns"]["expected"]
    world.configure("alpha = 0.3")
    assert world.estimate(10)["turns"]["expected"] < 0.8 * slow


def test_the_bad_case_holds_nine_times_in_ten(world):
    dice = Random(3)
    for _ in range(120):
        world.task(5, max(1, round(dice.lognormvariate(1.6, 0.6))), shown=False)
    accuracy = world.json("history")["accuracy"]
    assert 0.85 <= accuracy["bad_case_held"] / accuracy["tasks"] <= 0.96


def test_a_task_without_agents_leaves_the_agent_price_alone(world):
    before = world.learned()
    world.task(5, 5, output=3_000)
    world.turn()
    after = world.learned()
    assert after["per_agent_usd"] == before["per_agent_usd"]
    assert after["per_turn_usd"] > before["per_turn_usd"]


def test_agent_spend_never_moves_the_turn_price(world):
    def after_an_agent_of(size):
        shutil.rmtree(world.state / "history", ignore_errors=True)
        world.json("work", "--turns", 4, "--agents", 1)
        world.work(2)
        world.agent(f"a{size}", output=size)
        world.turn(new=2_000 + size)  # it carries the report
        world.work(2)
        world.json("--done")
        world.now += 600
        return world.learned()

    small, large = after_an_agent_of(100), after_an_agent_of(20_000)
    assert large["per_turn_usd"] == small["per_turn_usd"]
    assert large["per_agent_usd"] > 2 * small["per_agent_usd"]


def test_big_subagents_are_learned_by_type(world):
    for n in range(6):
        world.json("work", "--turns", 3, "--agent", "researcher", "--agent", "Explore:haiku")
        world.agent(
            f"big{n}", 20, "researcher", new=30_000, read=400_000, output=4_000, shown=False
        )  # $6.20 with a 5-minute cache
        world.agent(f"small{n}", 3, "Explore", model=HAIKU, shown=False)
        world.work(3)
        world.json("--done")
    big, small = world.estimate(3, "--agent", "researcher", "--agent", "Explore:haiku")["agents"]
    assert big["usd"] == pytest.approx(6.2, rel=0.1)
    assert small["usd"] < 0.1


def test_existing_transcripts_seed_the_first_estimate(world):
    plain = world.estimate(10)["usd"]["expected"]
    shutil.rmtree(world.state)
    for n in range(5):
        world.work(10, session=f"old{n}", output=5_000, shown=False)
    world.turn()
    assert world.estimate(10)["usd"]["expected"] > 1.5 * plain


@pytest.mark.parametrize("seed", range(3))
def test_calibration_rebuilt_from_history_equals_the_live_one(world, seed):
    dice = Random(seed)
    world.points_per_turn = 0.7
    world.json("status")
    for n in range(15):
        world.json("work", dice.randint(5, 60), "--turns", dice.randint(3, 20), "--agents", n % 2)
        if n % 2:
            world.agent(f"a{n}", dice.randint(1, 5))
        world.work(dice.randint(2, 12), new=dice.randint(200, 5_000), output=dice.randint(100, 1_500))
        world.json("--done")
        world.now += dice.choice([60, 1_000, 9_000])
    live = world.learned()
    for name in ("meter.json", "summary.json", "board.json"):
        (world.state / name).write_text('{"format": 1, "bro')
    shutil.rmtree(world.state / "cache")
    assert world.learned() == live
    assert live["calibrated"] == 15
    assert live["pct5h_per_usd"] > 0


def begin(world, session, effort="high", context=50_000):
    world.turn(session, read=context, shown=False)
    world.statusline(world.reading(), session, effort={"level": effort})


def finish_a_task(world, turns, session, **start):
    """Five turns are declared, whatever it takes."""
    begin(world, session, **start)
    world.json("work", "--turns", 5, session=session)
    world.work(turns, session=session, shown=False)
    world.json("--done", session=session)


def expected_turns(world, session, **start):
    begin(world, session, **start)
    return world.estimate(5, session=session)["turns"]["expected"]


def test_tasks_at_the_same_effort_count_for_more(world):
    for n in range(4):
        finish_a_task(world, 15, f"long{n}", effort="high")
        finish_a_task(world, 2, f"short{n}", effort="low")
    high, unseen, low = (
        expected_turns(world, "new", effort=effort, context=90_000) for effort in ("high", "medium", "low")
    )
    assert high > unseen > low


def test_tasks_of_the_same_session_count_for_more(world):
    for _ in range(4):
        finish_a_task(world, 15, "long")
        finish_a_task(world, 2, "short")
    long, unseen, short = (expected_turns(world, name, context=90_000) for name in ("long", "new", "short"))
    assert long > unseen > short


def test_tasks_that_started_at_a_similar_context_count_for_more(world):
    for n in range(4):
        finish_a_task(world, 15, f"long{n}", context=30_000)
        finish_a_task(world, 2, f"short{n}", context=60_000)
    long, unseen, short = (expected_turns(world, "new", context=size) for size in (30_100, 90_000, 60_100))
    assert long > unseen > short


def test_the_bad_case_follows_the_worst_overruns_and_not_only_the_average_miss(world):
    def bad_case_after(overruns):
        shutil.rmtree(world.state / "history", ignore_errors=True)
        for overrun in overruns:
            expected = world.json("work", "--turns", 3)["usd"]["expected"]
            # Requests outside the transcript set the cost without teaching a turn's size.
            world.cost["s1"] += overrun * expected - 3 * TURN_USD
            world.work(3)
            assert world.json("--done")["actual"]["usd"] == pytest.approx(overrun * expected)
            world.now += 600
        usd = world.estimate(3)["usd"]
        return usd["high"] / usd["expected"]

    # Both miss by a factor of 8 on average.
    assert bad_case_after([2, 32] * 6) > 1.01 * bad_case_after([8, 8] * 6)


def look(world, turns, session="s1", context=50_000, tokens_a_turn=2_000):
    """A prompt, and the turns in which Claude reads before it estimates."""
    world.now += 60
    world.prompt(session=session)
    for turn in range(turns):
        world.turn(session, read=context + turn * tokens_a_turn)


def test_a_long_look_adds_turns_up_to_the_sixth(world):
    def expected_after(turns):
        look(world, turns)
        return world.estimate(20)["turns"]["expected"]

    assert expected_after(0) < expected_after(3) < expected_after(6) == expected_after(12)


def test_what_a_long_look_adds_is_not_learned_again(world):
    look(world, 6)
    expected = world.estimate(17)["turns"]["expected"]
    for _ in range(10):
        look(world, 6)
        world.task(17, round(expected))
    look(world, 6)
    assert world.estimate(17)["turns"]["expected"] == pytest.approx(expected, rel=0.02)


def test_a_routine_is_known_by_its_context_at_the_prompt_however_much_was_read_since(world):
    for n in range(4):
        for session, context, turns in ((f"long{n}", 30_000, 15), (f"short{n}", 60_000, 2)):
            look(world, 3, session, context, tokens_a_turn=2_000 * n)
            world.json("work", "--turns", 5, session=session)
            world.work(turns, session=session, shown=False)
            world.json("--done", session=session)

    def expected_from(context):
        look(world, 3, "new", context, tokens_a_turn=11_000)
        return world.estimate(5, session="new")["turns"]["expected"]

    assert expected_from(30_100) > expected_from(90_000) > expected_from(60_100)


def test_the_bad_case_is_wider_for_short_work_and_in_a_short_conversation(world):
    def width(turns, context):
        world.turn(read=context)
        usd = world.estimate(turns)["usd"]
        return usd["high"] / usd["expected"]

    assert width(6, 50_000) > width(20, 50_000) > width(20, 150_000)


@pytest.mark.parametrize(("turns", "counts"), [(40, True), (4, False)])
def test_a_task_that_was_cut_off_counts_once_it_had_passed_its_bad_case(world, turns, counts):
    before = world.learned()["hi_factor"]
    world.json("work", "--turns", 5)
    world.work(turns)
    world.hook("StopFailure", error="rate_limit")
    world.json("--done")
    after = world.learned()["hi_factor"]
    if counts:
        assert after > before
    else:
        assert after == before
