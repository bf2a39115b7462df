"""Whose spend a response is, and which limits a session is judged on."""

import pytest

from tests.platforms import needs_symlinks
from tests.world import DAY, HOUR, TURN_USD, reply_row, usage

BEDROCK = "us.anthropic.claude-opus-5-6-v1:0"


def route(credential):
    return {"type": "api-request-route", "provider": "customEndpoint", "credential": credential}


def work_off_plan(world, turns, session="api", shown=True, **row):
    """Responses that do not move the meter, in a session that reports no limits."""
    for _ in range(turns):
        world.now += 5
        world.write(reply_row(f"off{next(world.serial)}", world.now, **row), session=session)
        world.cost[session] = world.cost.get(session, 0) + TURN_USD
        if shown:
            world.statusline(None, session, model={"id": row.get("model", "claude-opus-5-6")})


def points(world, session="s1"):
    return world.estimate(10, session=session)["windows"]["five_hour"]["points"]["expected"]


OFF_PLAN = {
    "no limits reported": lambda world, turns: work_off_plan(world, turns),
    "a key": lambda world, turns: (
        world.write(route("key"), session="api"),
        work_off_plan(world, turns, shown=False),
    ),
    "a token": lambda world, turns: (
        world.write(route("token"), session="api"),
        work_off_plan(world, turns, shown=False),
    ),
    "a cloud id": lambda world, turns: work_off_plan(world, turns, shown=False, model=BEDROCK),
    "a local model": lambda world, turns: work_off_plan(world, turns, shown=False, model="qwen3-coder:30b"),
}


@pytest.mark.parametrize("evidence", OFF_PLAN)
def test_a_session_off_the_plan_is_not_judged_warned_or_denied_on_it(world, evidence):
    world.measured(100)
    OFF_PLAN[evidence](world, 2)
    estimate = world.estimate(session="api")
    assert (estimate["verdict"], estimate["windows"]) == ("unknown", {})
    assert estimate["unknown_because"] == "no_plan_limits"
    assert (world.prompt(session="api"), world.launch("t1", "api")) == (None, None)
    assert world.estimate()["verdict"] == "refuse"


@pytest.mark.parametrize("evidence", OFF_PLAN)
def test_its_spend_is_no_part_of_the_plans_rate_or_level(world, evidence):
    for _ in range(10):
        world.work(3)
        OFF_PLAN[evidence](world, 12)
    assert world.used_now()["five_hour"] == pytest.approx(30)
    assert world.learned()["pct5h_per_usd"] == pytest.approx(1 / TURN_USD, rel=0.15)


def test_its_open_task_reserves_nothing_of_the_plan(world):
    world.measured()
    work_off_plan(world, 2)
    world.json("billed work", "--turns", 50, session="api")
    assert world.estimate()["windows"]["five_hour"]["others"] == 0


def test_the_route_row_decides_before_the_first_response_and_holds_for_subagents(world):
    world.measured(50)
    world.write(route("key"), session="api")
    assert world.estimate(session="api")["windows"] == {}
    world.now += 5
    world.write(*(reply_row(f"sub{n}", world.now) for n in range(20)), session="api", agent="a1")
    assert world.used_now()["five_hour"] == 50


def test_a_full_plans_session_can_be_continued_on_a_key_and_back(world):
    world.measured(100)
    world.statusline(None)
    work_off_plan(world, 1, session="s1")
    assert world.estimate()["verdict"] == "unknown"
    assert "$1.16 this session" in world.statusline(None)
    world.turn()
    assert world.estimate()["verdict"] == "refuse"


@pytest.mark.parametrize("session", ["s1", "fork"])
def test_a_cost_restored_by_resume_or_fork_is_no_sign_of_a_key(world, session):
    world.measured(100)
    world.cost[session] = world.cost["s1"] + 0.01
    for _ in range(2):
        world.statusline(None, session)
    assert world.estimate(session=session)["verdict"] == "refuse"


def test_a_login_is_on_the_plan_even_where_its_limits_do_not_arrive(world):
    world.measured(50)
    world.write(route("login"), session="api")
    work_off_plan(world, 10)
    assert world.estimate(session="api")["windows"]["five_hour"]["used"] == pytest.approx(60, abs=1)


def test_an_account_that_is_silent_for_30_days_has_no_standing(world):
    world.measured(30)
    world.now += 29 * DAY
    assert world.estimate(session="new")["verdict"] == "ok"
    world.now += 2 * DAY
    assert world.estimate(session="new")["verdict"] == "unknown"


def test_a_price_changes_dollars_and_never_percent(world):
    world.measured(40)
    before = world.estimate()
    world.configure("[prices.claude-opus-5-6]\ninput = 0.1\noutput = 1\nwrite_1h = 0.1\n")
    after = world.estimate()
    assert after["usd"]["expected"] < before["usd"]["expected"] / 2
    assert after["windows"]["five_hour"]["points"] == pytest.approx(before["windows"]["five_hour"]["points"])


@needs_symlinks
def test_another_config_folders_sessions_in_shared_transcripts_are_not_charged(world, monkeypatch):
    monkeypatch.delenv("CLAUDE_TASK_HOME")
    world.measured(30)
    (other := world.root / "other").mkdir()
    (other / "projects").symlink_to(world.claude / "projects")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(other))
    world.work(20, session="theirs")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(world.claude))
    assert world.used_now()["five_hour"] == 30
    assert world.json("report")["apart"] == {"claude-opus-5-6": 20}


def test_the_report_tells_the_purses_apart(world):
    world.measured()
    on_plan = world.json("report")["totals"]
    work_off_plan(world, 5)
    work_off_plan(world, 3, session="local", model="qwen3")
    report = world.json("report")
    assert report["totals"]["usd"] == pytest.approx(on_plan["usd"] + 5 * TURN_USD)
    assert report["totals"]["weekly_percent"] == pytest.approx(on_plan["weekly_percent"])
    assert (report["billed_usd"], report["apart"]) == (pytest.approx(5 * TURN_USD), {"qwen3": 3})
    assert "Left out: 3 responses" in world.text("report")


def test_work_on_a_full_meter_is_billed(world):
    world.measured(100)
    week = world.used_now()["seven_day"]
    world.work(20, shown=False)
    assert world.used_now()["seven_day"] == week
    assert world.json("report")["billed_usd"] == pytest.approx(20 * TURN_USD)


class Login:
    """An account's meter, which the world can switch to."""

    def __init__(self, world, points_per_turn, week_resets_in, five=0.0, seven=0.0):
        self.world, self.points_per_turn = world, points_per_turn
        self.used = {"five_hour": five, "seven_day": seven}
        self.resets = {"five_hour": int(world.now) + 4 * HOUR, "seven_day": int(world.now) + week_resets_in}

    def work(self, turns, session="s1"):
        world = self.world
        world.used, world.resets, world.points_per_turn = self.used, self.resets, self.points_per_turn
        world.work(turns, session=session, seconds=5)


def test_accounts_in_turn_keep_their_own_rates(world):
    big, small = Login(world, 0.2, 3 * DAY), Login(world, 1, 5 * DAY)
    big.work(100)
    on_big = points(world)
    small.work(1)
    assert world.estimate()["windows"]["five_hour"]["points"] is None
    small.work(25)
    assert points(world) == pytest.approx(5 * on_big, rel=0.15)
    big.work(1)
    assert points(world) == pytest.approx(on_big, rel=0.1)


def test_sessions_on_two_accounts_at_once_are_judged_on_their_own(world):
    full, empty = Login(world, 1, 3 * DAY, five=67), Login(world, 1, 5 * DAY)
    full.work(30, "a")
    empty.work(30, "b")
    assert (world.estimate(session="a")["verdict"], world.estimate(session="b")["verdict"]) == (
        "refuse",
        "ok",
    )
    assert "5h 97%" in world.statusline(None, "a")
    assert (bool(world.prompt(session="a")), world.prompt(session="b")) == (True, None)


def test_a_yes_on_one_account_neither_covers_nor_undoes_anothers(world):
    logins = {"a": Login(world, 0.3, 3 * DAY, seven=86), "b": Login(world, 0.3, 5 * DAY, seven=86)}
    for session, login in logins.items():
        login.work(2, session)
        assert not world.json("small", "--turns", 3, session=session)["proceed"]
        world.json("--approve", session=session)
    assert [world.estimate(3, session=session)["override"] for session in logins] == ["approved"] * 2


@pytest.mark.parametrize("late_by", [0, 5 * HOUR])
def test_a_new_week_continues_its_account(world, late_by):
    other, own = Login(world, 0.2, 6 * DAY), Login(world, 1, DAY)
    own.work(30)
    before = points(world)
    other.work(30, "other")
    world.now = own.resets["seven_day"] + late_by + 60
    own.used["seven_day"] = 0
    own.resets["seven_day"] += late_by + 7 * DAY
    own.work(1, "new")
    assert points(world, "new") == pytest.approx(before, rel=0.1)


def test_a_reset_that_moves_a_little_while_the_week_goes_on_is_the_same_account(world):
    world.measured(seven=40)
    before = points(world)
    world.resets["seven_day"] += 2 * HOUR
    world.turn()
    assert points(world) == pytest.approx(before, rel=0.1)


def test_an_estimate_under_dash_p_is_at_the_headless_rate(world, monkeypatch):
    for _ in range(5):
        world.work(6)
        for _ in range(6):
            world.now += 15
            world.write(reply_row(f"p{next(world.serial)}", world.now, entrypoint="sdk-cli"), session="p")
            world.burn(1.6)
    world.turn()
    interactive = points(world)
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
    assert points(world) > 1.15 * interactive


def test_a_new_week_goes_to_the_account_that_resets_at_that_time(world):
    slow, fast = Login(world, 0.2, 2 * DAY), Login(world, 1, DAY)
    slow.work(100, "a")
    on_slow = points(world, "a")
    fast.work(30, "b")
    world.now += 3 * DAY
    slow.used["seven_day"] = 0
    slow.resets["seven_day"] += 7 * DAY
    slow.work(1, "new")
    assert points(world, "new") == pytest.approx(on_slow, rel=0.1)


def test_an_idle_sessions_expired_week_is_no_new_account(world):
    old = {"seven_day": {"used_percentage": 70, "resets_at": world.now - HOUR}}
    world.measured(50)
    assert "5h 50%" in world.statusline(old, "idle")
    assert not (world.state / "accounts").exists()


def test_work_is_on_the_plan_again_once_the_vendor_zeroes_a_full_meter(world):
    world.measured(100)
    world.used["five_hour"] = 0
    world.turn()
    world.work(10, shown=False)
    assert world.used_now()["five_hour"] == pytest.approx(11, abs=1)


def test_a_local_models_sessions_do_not_seed_the_forecast(world):
    world.turn()
    plain = world.estimate()["usd"]
    (world.state / "seeds.json").unlink()
    work_off_plan(world, 10, session="local", shown=False, model="qwen3", tokens=usage(output=30_000))
    assert world.estimate()["usd"] == plain


def test_a_low_price_does_not_make_the_meter_look_like_another_device(world):
    world.configure("[prices.claude-opus-5-6]\noutput = 0.1\nwrite_1h = 0.1\ncache_read = 0.001\n")
    world.points_per_turn = 0.5
    world.work(20, shown=False)
    world.turn()
    assert world.estimate()["windows"]["five_hour"]["points"]
