"""Budgets: the whole product, in dollars."""

import shutil
from datetime import datetime

import pytest

from tests.platforms import IS_WINDOWS, reread_time_zone
from tests.world import DAY, HOUR, OPUS, START, TURN_USD

MIDNIGHT = START + 16 * HOUR


def on_a_key(world, settings="day = 1", sessions=("s1",)):
    world.configure(f"[budget]\n{settings}\n")
    world.used = {}
    for session in sessions:
        world.statusline(session=session)
        prompt(world, session)
        turn(world, session)
    return world


def prompt(world, session="s1"):
    world.hook("UserPromptSubmit", session, prompt="go", transcript_path=str(world.transcript(session)))
    return world.answered.get("stopReason")


def turn(world, session="s1", agent=None, **how):
    """Returns why it was halted. No status line runs while a subagent works."""
    world.turn(session, agent, shown=not agent, **how)
    world.hook("PostToolBatch", session, agent_id=agent, transcript_path=str(world.transcript(session)))
    return world.answered.get("stopReason")


def turns_until_halted(world, **how):
    for turns in range(1, 100):
        if turn(world, **how):
            return turns
    raise AssertionError("never halted")


def spent(world, budget="day"):
    return round(world.json("status")["windows"][budget]["used"] / TURN_USD, 3)


def test_a_budget_gives_the_verdicts_and_ways_to_fit(world):
    on_a_key(world, "day = 5")
    estimates = [world.estimate(turns) for turns in range(1, 120, 2)]
    assert list(dict.fromkeys(estimate["verdict"] for estimate in estimates)) == ["ok", "confirm", "refuse"]
    assert estimates[-1]["windows"]["day"]["unit"] == "dollars"
    assert "turns" in [alternative["kind"] for alternative in estimates[-1]["alternatives"]]
    said = world.text("work", "--turns", 119)
    assert "day budget $0.04/$5" in said
    assert "$5.00" in said.split("REFUSE")[1]


def test_with_no_budget_nothing_is_enforced_and_it_says_once_how_to_set_one(world):
    on_a_key(world, "")
    assert not any(turn(world, output=100_000) for _ in range(10))
    first, second = world.text("work", "--turns", 50), world.text("work", "--turns", 50)
    assert "UNKNOWN" in first
    assert str(world.state / "config.toml") in first
    assert "[budget]" not in second
    assert "$20." in world.statusline()


def test_the_turn_is_warned_and_then_halted_at_the_budget(world):
    on_a_key(world)
    told = []
    while not turn(world):
        told.append(world.shown)
    assert "The day budget is spent: $1.00 of $1.00, until 00:00." in world.answered["stopReason"]
    assert len([line for line in told if "line of $1.00" in line]) == 1
    assert spent(world) == 25
    assert "day $1.00/$1" in world.statusline()


def test_parallel_sessions_and_subagents_share_it_and_each_halts_within_a_turn(world):
    on_a_key(world, sessions=("s1", "s2"))
    running = [("s1", "a"), ("s1", "b"), ("s2", None), ("s2", "c")]
    while running:
        running = [who for who in running if not turn(world, *who)]
    assert 25 <= spent(world) <= 25 + 3


def test_only_the_users_yes_lifts_a_halt_and_it_gives_a_tenth(world):
    turns_until_halted(on_a_key(world, "day = 2"))
    for harmless in (["small", "--turns", 1], ["--wait"], ["--cancel"], ["--done"], ["status"]):
        world.run(*harmless)
    assert "! claude-task --approve" in prompt(world)
    world.json("--approve")
    assert not prompt(world)
    assert world.estimate(1)["windows"]["day"]["stops_at"] == pytest.approx(2.2)
    assert turns_until_halted(world) == 5


@pytest.mark.parametrize("budget", [0.9, 1.05])
def test_a_lift_ends_when_the_budget_is_changed(world, budget):
    turns_until_halted(on_a_key(world))
    world.json("--approve")
    world.configure(f"[budget]\nday = {budget}")
    assert world.json("status")["windows"]["day"]["stops_at"] == pytest.approx(budget)
    assert bool(prompt(world)) == (budget < 1)


def test_approve_lifts_a_halt_and_its_dialog_says_so(world):
    turns_until_halted(on_a_key(world))
    dialog = world.hook("PreToolUse", tool_name="Bash", tool_input={"command": "claude-task --approve"})
    assert "Go on, up to $1.10" in dialog["permissionDecisionReason"]
    assert world.json("--approve")["lifted"] == {"day": pytest.approx(1.1)}
    assert not prompt(world)


def test_a_yes_to_a_task_does_not_move_the_line(world):
    on_a_key(world)
    world.json("work", "--turns", 60)
    assert world.json("--approve")["proceed"]
    assert turns_until_halted(world) == 24


def test_a_halt_ends_with_the_day_or_a_larger_budget_and_a_yes_ends_with_it(world):
    turns_until_halted(on_a_key(world))
    world.json("--approve")
    world.configure("[budget]\nday = 0.5")
    assert prompt(world)
    world.configure("[budget]\nday = 2")
    assert not prompt(world)
    turns_until_halted(world)
    world.json("--approve")
    world.now = MIDNIGHT + 1
    assert not prompt(world)
    assert turns_until_halted(world) == 50


def test_a_new_session_on_a_key_is_halted_before_its_first_request(world, monkeypatch):
    world.measured()
    turns_until_halted(on_a_key(world, sessions=("s2",)), session="s2")
    assert not prompt(world, "on-the-plan")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    assert prompt(world, "s3")
    world.json("--approve", session="s3")
    assert not prompt(world, "s3")


@pytest.mark.parametrize("settled", [False, True])
def test_spend_outlasts_its_transcripts(world, settled):
    on_a_key(world, "month = 100")
    for _ in range(4):
        turn(world, agent="a")
    if settled:
        world.stop()
    shutil.rmtree(world.claude / "projects")
    for _ in range(5):
        assert spent(world, "month") == 5
        world.now += DAY
    assert list(world.state.glob("bills/*")) == []


@pytest.mark.parametrize("gap", [1, 2 * HOUR, 9 * DAY])
def test_a_resume_or_a_fork_counts_nothing_twice(world, gap):
    on_a_key(world, "month = 100")
    for _ in range(3):
        turn(world)
    world.stop()
    world.now += gap
    world.write(world.transcript().read_bytes(), session="fork")
    world.cost["fork"] = world.cost["s1"]
    for session in ("s1", "fork"):
        world.statusline(session=session)
        prompt(world, session)
        turn(world, session)
    assert "month $0.24/" in world.statusline()
    world.transcript().unlink()
    assert spent(world, "month") == 6


def test_what_only_the_clients_counter_knows_counts_too(world):
    on_a_key(world)
    world.cost["s1"] += 10 * TURN_USD
    world.statusline()
    world.statusline()
    assert spent(world) == 11
    world.now += 3 * DAY
    world.configure("[budget]\nmonth = 9")
    assert spent(world, "month") == 11


def test_a_budget_that_is_set_late_counts_what_came_before(world):
    on_a_key(world, "")
    world.work(9)
    world.now += 2 * DAY
    world.configure("[budget]\nmonth = 0.4")
    assert prompt(world)


def test_configured_prices_are_what_counts(world):
    halved = "input = 2\noutput = 10\nwrite_1h = 4\ncache_read = 0.1"
    on_a_key(world, f"day = 1\n[prices.claude-opus-5-6]\n{halved}")
    assert turns_until_halted(world) == 49


def test_a_subagents_advice_and_searches_count_before_its_next_request(world):
    on_a_key(world, "day = 0.3")
    advice = {"type": "advisor_message", "model": OPUS, "input_tokens": 50_000, "output_tokens": 1_000}
    assert not turn(world, agent="a", server_tool_use={"web_search_requests": 1}, output=100)
    assert "$0.34 of $0.30" in turn(world, agent="a", iterations=[advice])


def test_the_gate_and_other_sessions_reservations_are_in_dollars(world):
    on_a_key(world, "day = 3", sessions=("s1", "s2"))
    task = world.json("work", "--turns", 5, session="s2")
    assert world.estimate(1)["windows"]["day"]["others"] == pytest.approx(task["usd"]["expected"])
    denials = [world.launch(f"t{n}") for n in range(20)]
    assert denials[0] is None
    assert "takes day budget from $0.08 to $" in denials[-1]


def test_a_confirm_asks_in_dollars_even_just_before_midnight_and_can_wait_for_it(world):
    world.now = MIDNIGHT - HOUR
    on_a_key(world, "day = 4")
    turn(world, output=150_000)
    sizes = [turns for turns in range(1, 20) if world.estimate(turns)["verdict"] == "confirm"]
    world.plugin().json("Port", "--turns", sizes[0])
    asked = world.relay("called")
    assert "Port: about $" in asked["ask"]["question"]
    world.answer(asked, "Wait until 00:00")
    assert "With no answer" not in asked["ask"]["question"]
    world.stop()
    assert "Start it now" in world.wake()["submit"]
    assert MIDNIGHT < world.now < MIDNIGHT + 60


def test_a_budget_leaves_the_plan_alone(world):
    world.configure("[budget]\nday = 0.1")
    world.measured(20)
    assert not prompt(world)
    assert not turn(world)
    assert list(world.estimate()["windows"]) == ["five_hour", "seven_day"]
    assert spent(world) == 0


def test_fast_mode_on_a_plan_is_billed_and_halted_at_the_budget(world):
    world.configure("[budget]\nday = 0.2")
    world.measured(20)
    prompt(world)
    halts = []
    for _ in range(3):  # each at twice the price
        world.turn(speed="fast", shown=False)
        world.statusline(world.reading(), fast_mode=True)
        world.hook("PostToolBatch", transcript_path=str(world.transcript()))
        halts.append("stopReason" in world.answered)
    assert halts == [False, False, True]
    assert spent(world) == 6
    assert world.json("status")["billed_today_usd"] == pytest.approx(6 * TURN_USD)
    assert world.estimate(1)["windows"]["day"]["verdict"] == "refuse"


def test_on_extra_usage_the_budget_alone_judges_and_halts(world):
    world.configure("[budget]\nday = 2")
    world.measured(99)
    prompt(world)
    turn(world)
    assert "paid" not in world.shown
    turn(world)
    assert "paid extra usage, within the budget: day budget $0.04/$2" in world.shown
    estimate = world.json("work", "--turns", 3)
    assert (estimate["verdict"], list(estimate["windows"])) == ("ok", ["day"])
    assert [turn(world) for _ in range(3)] == [None] * 3
    assert world.json("--done")["actual"]["billed_usd"] == pytest.approx(3 * TURN_USD)
    assert "$0.12 of it is paid for outside the plan" in world.text("--done")
    assert turns_until_halted(world) == 46
    assert world.estimate(1)["verdict"] == "refuse"


def test_with_no_budget_status_shows_extra_usage_as_money(world):
    world.measured(100)
    world.work(5)
    assert world.json("status")["billed_today_usd"] == pytest.approx(5 * TURN_USD)
    assert "$0.20 today" in world.text("status")


@pytest.mark.skipif(IS_WINDOWS, reason="TZ does not name a zone there")
@pytest.mark.parametrize(
    ("zone", "budget", "start", "end"),
    [
        ("America/New_York", "day", "2027-03-14T00:00-05:00", "2027-03-15T00:00-04:00"),  # 23 hours
        ("Europe/London", "day", "2027-10-31T00:00+01:00", "2027-11-01T00:00+00:00"),  # 25 hours
        ("America/Havana", "day", "2027-03-14T01:00-04:00", "2027-03-15T00:00-04:00"),  # no midnight
        ("America/Havana", "day", "2027-11-07T00:00-04:00", "2027-11-08T00:00-05:00"),  # two midnights
        ("Asia/Kathmandu", "day", "2027-02-01T00:00+05:45", "2027-02-02T00:00+05:45"),
        ("Australia/Lord_Howe", "week", "2027-09-27T00:00+10:30", "2027-10-04T00:00+11:00"),
        ("Asia/Tokyo", "week", "2027-12-27T00:00+09:00", "2028-01-03T00:00+09:00"),
        ("Pacific/Kiritimati", "month", "2027-12-01T00:00+14:00", "2028-01-01T00:00+14:00"),
        ("America/Los_Angeles", "month", "2028-02-01T00:00-08:00", "2028-03-01T00:00-08:00"),
        ("Europe/Berlin", "month", "2027-03-01T00:00+01:00", "2027-04-01T00:00+02:00"),
    ],
)
def test_a_period_goes_by_the_local_calendar(world, monkeypatch, zone, budget, start, end):
    monkeypatch.setenv("TZ", zone)
    reread_time_zone()
    start, end = datetime.fromisoformat(start).timestamp(), datetime.fromisoformat(end).timestamp()
    world.now = start - 20
    on_a_key(world, f"{budget} = 100")
    for at, turns in ((start + 2, 1), (end - 2, 2), (end + 2, 1)):
        world.now = at
        turn(world, seconds=0)
        assert spent(world, budget) == turns
        assert (world.json("status")["windows"][budget]["resets_at"] == end) == (at < end)


def test_a_near_budget_is_announced_at_a_prompt_with_no_plan_to_learn_from(world):
    on_a_key(world, "day = 1").work(19)
    world.stop()
    assert "$1.00 in about" in world.prompt()


def test_a_stop_hook_loop_is_halted_at_the_budget(world):
    on_a_key(world, "day = 0.1")
    halts = []
    for _ in range(2):
        world.turn(last=True)
        world.hook("Stop", stop_hook_active=True)
        halts.append(world.answered.get("continue"))
    assert halts == [None, False]
