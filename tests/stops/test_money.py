"""A budget holds in every ordinary set-up, and counts each dollar once."""

import errno
import json
import os
from contextlib import contextmanager
from unittest import mock

import pytest

from claude_task.client.environment import JOB_VARIABLE
from tests.stops.test_budgets import MIDNIGHT
from tests.tasks.test_purses import route
from tests.world import DAY, HOUR, OPUS, reply_row, usage

HALF_PRICE = (
    "[prices.claude-opus-5-6]\ninput = 2\noutput = 10\nwrite_5m = 2.5\nwrite_1h = 4\ncache_read = 0.1\n"
)

DOUBLE_PRICE = "[prices.claude-opus-5-6]\ninput = 8\noutput = 40\nwrite_5m = 10\ncache_read = 0.4\n"
with_and_without_the_plugin = pytest.mark.parametrize("plugin", [False, True], ids=["hooks", "plugin"])


class Run:
    """One `claude -p`, on a "key", the "plan" or in "fast" mode. It draws no status line."""

    def __init__(self, world, name="p", purse="key", plugin=False, transcript=True):
        self.world, self.name, self.purse = world, name, purse
        self.has_plugin, self.has_transcript = plugin, transcript
        self.has_responded, self.is_prompted = False, False
        self.reason = None
        if plugin:
            world.plugin(name, is_interactive=False)

    def hook(self, event, **fields):
        with mock.patch.dict(os.environ, CLAUDE_CODE_SESSION_ATTENDED="0"):
            self.world.hook(event, self.name, transcript_path=str(self.world.transcript(self.name)), **fields)
        return self.world.answered.get("stopReason")

    def usage(self):
        has_limits = self.has_responded and self.purse != "key"
        return self.world.usage(self.name) | ({} if has_limits else {"rateLimits": []})

    def may_send(self, agent=None):
        if self.is_prompted:
            self.reason = self.hook("PostToolBatch", agent_id=agent)
        else:
            self.reason = self.hook("UserPromptSubmit", prompt="go")
        self.is_prompted = True
        if self.has_plugin and not self.reason:
            fields = {"agent_id": agent, "model": OPUS, "usage": self.usage(), "is_interactive": False}
            reply = self.world.relay("request", self.name, **fields)
            assert "ticket" not in reply  # nobody is there to answer
            self.reason = reply.get("refusal")
        return not self.reason

    def respond(self, usd, agent=None, seconds=10):
        """`usd` is at list prices."""
        world = self.world
        world.now += seconds
        is_fast = self.purse == "fast"
        output = round((usd / (1 + is_fast) - 0.01) / 20e-6)
        tokens = usage(new=0, output=output, speed="fast" if is_fast else "standard")
        if self.has_transcript:
            if not self.has_responded:
                world.write(route("key" if self.purse == "key" else "login"), session=self.name)
            row = reply_row(f"m{next(world.serial)}", world.now - 0.002, OPUS, tokens, entrypoint="sdk-cli")
            world.write(row, session=self.name, agent=agent)
        self.has_responded = True
        world.cost[self.name] = world.cost.get(self.name, 0) + usd
        world.burn(usd if self.purse == "plan" else 0)

    def report(self):
        """The plugin passes on the client's counter."""
        self.world.call("statusline", stdin=json.dumps(self.usage() | {"session_id": self.name}))

    def send(self, requests, usd, agent=None):
        """How many of them went out."""
        for sent in range(requests):
            if not self.may_send(agent):
                return sent
            self.respond(usd, agent)
        return requests


def counted(world, budget="day"):
    return round(world.json("status", session="onlooker")["windows"][budget]["used"], 2)


@contextmanager
def full_disk(world):
    real_open = os.open

    def without_room(path, flags, *args, **how):
        if flags & os.O_WRONLY and str(path).startswith(str(world.state)):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)
        return real_open(path, flags, *args, **how)

    with mock.patch("os.open", without_room):
        yield


# Whose purse


@with_and_without_the_plugin
@pytest.mark.parametrize(("purse", "sent"), [("key", 5), ("fast", 5), ("plan", 9)])
def test_a_subscribers_headless_run_is_halted_only_if_it_is_billed(world, purse, sent, plugin):
    world.configure("[budget]\nday = 3")
    world.work(2)
    run = Run(world, purse=purse, plugin=plugin)
    assert run.send(9, 0.7) == sent
    assert counted(world) == (0 if purse == "plan" else 3.5)
    assert purse == "plan" or "$3.50" in run.reason


@with_and_without_the_plugin
def test_a_run_whose_settings_name_a_key_sends_nothing_on_a_spent_budget(world, plugin):
    world.configure("[budget]\nday = 1")
    world.work(2)
    Run(world, "earlier").send(2, 0.6)
    assert Run(world, "on-the-plan", "plan", plugin).may_send()
    (world.claude / "settings.json").write_text('{"apiKeyHelper": "print-my-key"}')
    assert not Run(world, plugin=plugin).may_send()


@with_and_without_the_plugin
def test_a_sessions_own_login_beats_a_key_in_its_environment(world, monkeypatch, plugin):
    world.configure("[budget]\nday = 1")
    world.work(2)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "declined-at-sign-in")
    run = Run(world, purse="plan", plugin=plugin)
    run.send(1, 0.6)
    Run(world, "billed").send(2, 0.6)
    assert run.send(3, 0.6) == 3
    assert counted(world) == 1.2


@with_and_without_the_plugin
def test_a_session_whose_runner_has_gone_is_halted_like_any_other(world, monkeypatch, plugin):
    world.configure("[budget]\nweek = 1")
    monkeypatch.setenv(JOB_VARIABLE, "01800000000000000000-4242")
    assert Run(world, plugin=plugin).send(9, 0.3) == 4


# Counted once


def test_a_run_with_no_transcript_is_halted_by_the_clients_counter(world):
    world.configure("[budget]\nday = 1")
    run = Run(world, plugin=True, transcript=False)
    assert run.send(12, 0.3) == 4
    run.report()
    assert counted(world) == 1.2


def test_that_counter_is_taken_at_the_users_prices(world):
    world.configure(f"[budget]\nday = 1\n{HALF_PRICE}")
    world.statusline(session="p")
    assert Run(world, plugin=True, transcript=False).send(12, 0.3) == 7
    assert counted(world) == 1.05


@pytest.mark.parametrize("days", [0, 1, 3, 6])
def test_a_counter_that_reports_days_late_adds_nothing(world, days):
    world.configure("[budget]\nday = 50\nmonth = 200")
    world.now = MIDNIGHT - HOUR
    run = Run(world)
    run.report()
    run.send(1, 0.25)
    run.report()
    run.send(4, 1.5, agent="a")
    world.now += HOUR
    for _ in range(days):
        assert counted(world, "month") == 6.25
        world.now += DAY
    run.send(1, 0.75)
    run.report()
    assert (counted(world), counted(world, "month")) == (0.75, 7)
    world.now += 3 * DAY
    assert counted(world, "month") == 7


@pytest.mark.parametrize("later", [60, 3 * HOUR, 4 * DAY])
def test_a_corrected_price_corrects_what_was_counted(world, later):
    world.configure("[budget]\nmonth = 10\n[prices.claude-opus-5-6]\ncache_read = 200")
    run = Run(world, plugin=True)
    assert run.send(3, 0.41) == 1
    world.now += later
    assert counted(world, "month") == 10.4
    world.configure("[budget]\nmonth = 10\n[prices.claude-opus-5-6]\ncache_read = 2")
    assert counted(world, "month") == 0.5
    assert run.send(2, 0.41) == 2
    assert counted(world, "month") == 1.5


@with_and_without_the_plugin
@pytest.mark.parametrize("jump", [-5 * HOUR, -40 * 60, -90, 2 * HOUR])
def test_spend_on_both_sides_of_a_change_of_the_clock_counts_once(world, jump, plugin):
    world.configure("[budget]\nday = 2")
    run = Run(world, plugin=plugin)
    run.send(3, 0.3)
    run.report()
    assert counted(world) == 0.9
    world.now += jump
    assert run.send(9, 0.3) == 4
    world.now += 6 * HOUR
    assert counted(world) == 2.1


# When something is broken


@with_and_without_the_plugin
@pytest.mark.parametrize("sent_before", [1, 4])
def test_a_full_disk_does_not_lift_a_budget(world, sent_before, plugin):
    world.configure("[budget]\nday = 1")
    run = Run(world, plugin=plugin)
    run.send(sent_before, 0.3)
    with full_disk(world):
        assert sent_before + run.send(9, 0.3) == 4
        assert Run(world, "next", plugin=plugin).send(9, 0.3) <= 1
    assert not run.may_send()


def test_nor_for_a_run_with_no_transcript(world):
    world.configure("[budget]\nday = 1")
    run = Run(world, plugin=True, transcript=False)
    run.send(1, 0.3)
    with full_disk(world):
        assert run.send(9, 0.3) == 3


@with_and_without_the_plugin
@pytest.mark.parametrize("damage", [os.remove, lambda path: path.write_text('{"form')], ids=["lost", "cut"])
def test_nor_does_damage_to_any_one_file(world, damage, plugin):
    world.configure("[budget]\nday = 1")
    world.work(2)
    run = Run(world, plugin=plugin)
    assert run.send(9, 0.3) == 4
    assert counted(world) == 1.2
    kept = {path: data for path, data in world.files().items() if world.state in path.parents}
    for path in sorted(kept.keys() - {world.state / "config.toml"}):
        for other, data in kept.items():
            other.write_bytes(data)
        damage(path)
        assert not run.may_send(), path.name
        assert "$1.20" in run.reason, path.name


@with_and_without_the_plugin
def test_a_typo_leaves_the_last_good_budget_in_force(world, plugin):
    world.configure("[budget]\nday = 1")
    run = Run(world, plugin=plugin)
    run.send(1, 0.3)
    world.configure("[budget\nday = 100")
    assert run.send(9, 0.3) == 3


@with_and_without_the_plugin
@pytest.mark.parametrize("text", ['[budget]\nday = "lots"', "[budget]\nday = $5", "[Budget]\ndaily = 5"])
@pytest.mark.parametrize("earlier", [None, "confirm_at = 70"])
def test_unattended_billed_work_stops_under_a_budget_that_has_never_been_readable(
    world, monkeypatch, earlier, text, plugin
):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    if earlier:
        world.configure(earlier)
        world.text("status")
    world.configure(text)
    run = Run(world, plugin=plugin)
    assert run.send(3, 0.3) == 0
    assert "config.toml" in run.reason
    world.configure("[budget]\nday = 5")
    assert run.send(3, 0.3) == 3


@pytest.mark.parametrize(("text", "purse"), [("[budget]\nday = $5", "plan"), ("alpha = = 1", "key")])
def test_other_unattended_work_goes_on_under_an_unreadable_config(world, text, purse):
    world.work(2)
    world.configure(text)
    assert Run(world, purse=purse).send(3, 0.3) == 3


@with_and_without_the_plugin
def test_an_unreadable_budget_does_not_lift_the_reserve_of_a_plan(world, plugin):
    world.configure("[five_hour]\nreserve = 20\n")
    world.measured(85).text("status")
    world.configure("[budget]\nday = $5")
    run = Run(world, purse="plan", plugin=plugin)
    assert run.send(3, 0.3) == 0
    assert "reserve" in run.reason


def test_a_user_who_attends_is_told_of_an_unreadable_budget_and_not_halted(world, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    world.configure("[budget]\nday = $5")
    world.prompt()
    assert "config.toml" in world.shown
    assert "stopReason" not in world.answered


def test_running_subagents_all_pause_behind_one_question_and_go_on_after_a_yes(world):
    world.configure("[budget]\nday = 5")
    world.used = {}
    world.plugin().prompt()
    Run(world, "s1").respond(5.1, "a")
    asked = [world.request(agent=agent) for agent in "abc"]
    assert len({(reply["queue"], reply["ask"]["question"]) for reply in asked}) == 1
    world.answer(asked[0], "Go on", "request", agent_id="a", model=OPUS, usage=world.usage())
    for agent, reply in zip("bc", asked[1:], strict=True):
        assert not world.request(agent=agent, ticket=reply["ticket"]).keys() & {"ask", "pause", "refusal"}


def test_a_fast_run_with_no_transcript_is_halted_too(world):
    world.configure("[budget]\nday = 1")
    (world.claude / "settings.json").write_text('{"fastMode": true}')
    assert Run(world, purse="fast", plugin=True, transcript=False).send(12, 0.3) == 4


@pytest.mark.parametrize(("prices", "sent"), [(HALF_PRICE, 7), (DOUBLE_PRICE, 2)], ids=["half", "double"])
def test_a_run_with_no_transcript_and_no_status_line_is_counted_at_the_users_prices(world, prices, sent):
    world.configure(f"[budget]\nday = 1\n{prices}")
    assert Run(world, plugin=True, transcript=False).send(12, 0.3) == sent


@pytest.mark.parametrize("jump", [-5 * HOUR, -40 * 60, -90])
def test_a_clock_that_goes_back_between_a_response_and_its_report_counts_it_once(world, jump):
    world.configure("[budget]\nday = 2")
    run = Run(world, plugin=True)
    run.send(3, 0.3)
    world.now += jump
    assert run.send(9, 0.3) == 4
    world.now += 6 * HOUR
    assert counted(world) == 2.1


def test_a_loop_of_fast_runs_with_one_request_each_is_halted(world, monkeypatch):
    monkeypatch.setattr(os, "getcwd", lambda: "/home/user/project")  # as its transcripts have it
    world.measured().configure("[budget]\nday = 1")
    assert sum(Run(world, f"pass{n}", "fast").send(1, 0.3) for n in range(9)) == 4


def test_far_from_its_budget_a_run_still_sees_what_others_spend(world):
    world.configure("[budget]\nday = 6")
    with_plugin = Run(world, "p", plugin=True)
    assert with_plugin.send(4, 0.3) == 4
    assert Run(world, "q").send(12, 0.3) == 12
    assert with_plugin.send(12, 0.31) == 4
