"""Requests that pause or are sent again, and parked tasks that outlive their client."""

import time

from msgspec.structs import replace

from claude_task.model.limits.limit import HOUR
from claude_task.model.task.board import Board
from claude_task.store import records
from claude_task.store.home import home_in
from tests.e2e.mock_api import bash, launch, say
from tests.e2e.test_asking import parked, wake_ups
from tests.e2e.test_budgets import GO_ON, QUESTION, TURNS, WAIT, configure, on_a_key

PAUSED = "Paused at your line"
RESENDING = "The rejected request is sent again at"


def completed_agents(client):
    """As the main agent was last told."""
    told = [str(body["messages"]) for label, body in client.mock.requests if label.startswith("go")]
    return told[-1].count("<status>completed")


def test_a_subagents_rejected_request_is_sent_again_and_it_finishes(installed):
    client = installed(go=[launch("@@sub"), say("LAUNCHED")], sub=[bash("true", delay=6), say("report")])
    client.start()
    client.send("@@go")
    client.wait_for("LAUNCHED")
    client.mock.used["5h"] = 100
    client.mock.reset_in(20)
    client.wait_for(RESENDING)
    client.wait(lambda: completed_agents(client) == 1, "waiting for the report")
    client.wait_until_gone(RESENDING)
    assert [label for label in client.mock.labels() if "sub" in label] == ["sub[0]", "sub[0]", "sub[1]"]
    assert client.mock.rejected == len(client.ask("report")["cut_offs"]) == 1


def test_two_agents_pause_behind_one_budget_question_and_finish_after_a_yes(installed):
    agent = [bash("true", delay=10), say("report")]
    costly = say("LAUNCHED")._replace(output=150_000)
    client = installed(on_a_key, go=[launch("@@sub", "@@sub"), costly], sub=agent)
    configure(client, "[budget]\nday = 100")  # so that the gate lets them start
    client.start()
    client.send("@@go")
    client.wait_for("LAUNCHED")
    configure(client, "[budget]\nday = 2.5")  # which that reply has spent
    client.mock.context = 0  # so that a yes leaves room for the rest
    client.wait_for(QUESTION)
    client.wait_for_quiet()
    assert "sub[1]" not in client.mock.labels()
    client.choose(GO_ON)
    client.wait(lambda: completed_agents(client) == 2, "waiting for the reports")
    assert client.mock.labels().count("sub[1]") == 2
    assert QUESTION not in client.screen()


def test_escape_ends_a_pause_and_takes_its_row_away(installed):
    client = installed(lambda client: configure(client, "[five_hour]\nreserve = 20"), go=TURNS)
    client.mock.used["5h"] = 79
    client.mock.reset_in(25)
    resets_at = client.mock.resets["5h"]
    client.start()
    client.send("@@go")
    client.wait_for(QUESTION)
    client.choose(WAIT)
    client.wait_for(PAUSED)
    sent = client.mock.labels()
    client.choose("Escape")
    client.wait_for("Interrupted")
    client.wait_until_gone(PAUSED)
    assert time.time() < resets_at
    time.sleep(resets_at + 6 - time.time())
    assert client.mock.labels() == sent


def test_a_parked_task_starts_after_its_conversation_is_continued(installed):
    client = parked(installed, seconds=25)
    client.quit()
    client.start("--continue")
    client.wait_for("WOKEN")
    client.wait_for("▶ Port the importer")
    client.wait_for_quiet()
    assert "fits. Start it now" in client.mock.sent("go[2]")
    assert (wake_ups(client), client.mock.rejected) == (["go[2]"], 0)


def test_a_task_that_was_parked_long_ago_is_asked_about_first(installed):
    client = parked(installed, seconds=20)
    [summary] = client.config.parent.rglob("summary.json")
    home = home_in(str(summary.parent), str(client.config))
    with records.locked(home):  # in place of a night's wait
        board = records.load(home, Board)
        [waiting] = board.parked
        board.parked = [replace(waiting, task=replace(waiting.task, phase_at=time.time() - 13 * HOUR))]
        records.save(home, board)
    client.wait_for("Start it now?")
    time.sleep(12)  # longer than a handler's own time
    assert wake_ups(client) == []
    client.choose("1")
    client.wait_for("WOKEN")
    assert wake_ups(client) == ["go[2]"]
