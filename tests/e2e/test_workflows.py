"""The gate for a workflow's agents and for resumed ones. A workflow's agent takes 2 points."""

import json
import re
import time

import pytest

from claude_task.model.stop import stop_from
from tests.e2e.mock_api import Step, bash, launch, say, tool

WARM_UP = [*[bash("true")] * 19, say("WARM")]
AGENT = [*[bash("true")] * 4, say("report")]
QUESTION = "Go on now?"
WAITING = "To stop it instead, type: ! claude-task --cancel"
GO_ON, WAIT, STOP = "1", "2", "3"
SCRIPT = """export const meta = {name: 'audit', description: 'Audit each file'};
const files = Array.from({length: %d}, (_, index) => index);
const reports = await parallel(files.map((file) => () => agent('@' + '@sub ' + file)));
return 'KEPT ' + reports.filter(Boolean).length + ' REPORTS';"""


def warm_up(client):
    client.mock.used["5h"] = 12
    client.start()
    client.send("@@warm")
    client.wait_for("WARM")
    client.wait_for("5h 20%")


def allow_workflows(client):
    client.env["CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS"] = "3"  # whatever the machine's cores
    path = client.config / "settings.json"
    settings = json.loads(path.read_text())
    settings["permissions"]["allow"].append("Workflow")
    path.write_text(json.dumps(settings))


@pytest.fixture
def workflow(installed):
    def start(agents, used=20):
        call = Step([tool("Workflow", script=SCRIPT % agents)])
        client = installed(
            allow_workflows, warm=WARM_UP, go=[call, say("LAUNCHED"), say("REPORTED")], sub=AGENT
        )
        warm_up(client)
        client.send("@@go")
        wait_for_agents(client, 3)
        client.mock.used["5h"] = max(used, client.mock.used["5h"])
        return client

    return start


def started(client):
    return client.mock.labels().count("sub[0]")


def wait_for_agents(client, total):
    """One at a time, so that a slow machine runs out of patience only if the workflow stalls."""
    for count in range(total):
        client.wait(lambda count=count: started(client) > count, f"waiting for agent {count + 1}")


def look(client, text):
    client.wait_for(text)
    time.sleep(1)  # a dialog ignores keys at first
    print(f"--- {text}\n{client.screen()}", flush=True)


def answer(client, key):
    look(client, QUESTION)
    client.tmux("send-keys", key)
    client.wait(lambda: QUESTION not in client.screen(), "waiting for the question to close")


def reports_kept(client):
    look(client, "REPORTED")
    return int(re.search(r"KEPT (\d+) REPORTS", client.mock.sent("go[2]"))[1])


def holds(client):
    """The stops that a workflow still waits at."""
    [summary] = client.config.parent.rglob("summary.json")
    stops = map(stop_from, json.loads(summary.read_text())["stops"])
    return [stop for stop in stops if stop.kind == "workflow" and stop.answer != "stop"]


def wait_until_nothing_is_left(client):
    client.wait(lambda: not client.hook_processes() and not holds(client), "waiting for the hold to end")
    client.wait_until_gone(WAITING)


def test_seventy_agents_ask_once_and_finish_after_the_reset(workflow):
    client = workflow(70)
    wait_for_agents(client, 24)  # at about 66%, shortly before the gate would ask
    client.mock.reset_in(45)
    resets_at = client.mock.resets["5h"]
    answer(client, WAIT)
    look(client, WAITING)
    assert client.screen().count(WAITING) == 1
    before_the_reset = started(client)
    wait_for_agents(client, before_the_reset + 1)
    assert time.time() >= resets_at
    wait_for_agents(client, 70)
    assert reports_kept(client) == 70
    assert WAITING not in client.screen()
    assert client.mock.rejected == 0
    assert client.mock.peak < 100
    assert not holds(client)


def test_stop_keeps_what_is_finished(workflow):
    client = workflow(12, used=80)
    look(client, QUESTION)
    before_the_answer = started(client)
    time.sleep(12)  # longer than a handler's own time
    answer(client, STOP)
    assert 3 <= reports_kept(client) == started(client) == before_the_answer < 12
    assert "claude-task stopped this workflow" in client.mock.sent("go[2]")
    wait_until_nothing_is_left(client)


def test_go_on_asks_again_only_when_the_verdict_worsens(workflow):
    client = workflow(30, used=70)
    answer(client, GO_ON)
    at_the_first_question = started(client)
    answer(client, STOP)
    assert at_the_first_question + 3 <= reports_kept(client) < 30
    assert client.mock.rejected == 0


def test_an_unanswered_question_is_withdrawn_at_the_reset(workflow):
    client = workflow(14)
    client.mock.used["5h"] = 86
    client.mock.reset_in(20)
    look(client, QUESTION)
    assert reports_kept(client) == 14
    assert QUESTION not in client.screen()
    assert client.mock.rejected == 0


def test_escape_stops_the_workflow(workflow):
    client = workflow(12, used=80)
    answer(client, "Escape")
    assert reports_kept(client) == started(client) < 12
    wait_until_nothing_is_left(client)


@pytest.fixture
def waiting(workflow):
    client = workflow(12, used=80)
    answer(client, WAIT)
    look(client, WAITING)
    assert holds(client)
    return client


def test_the_wait_ends_in_the_way_that_it_says(waiting):
    before = started(waiting)
    time.sleep(12)  # longer than a handler's own time
    waiting.send("! claude-task --cancel")
    look(waiting, "Stopped the waiting workflow")
    result = f"KEPT {before} REPORTS"
    waiting.wait(lambda: result in json.dumps(waiting.mock.requests[-3:]), "waiting for the result")
    wait_until_nothing_is_left(waiting)
    assert started(waiting) == before


def test_stopping_the_workflow_leaves_nothing(waiting):
    before = started(waiting)
    waiting.send("/workflows")
    look(waiting, "x to stop workflow")
    waiting.tmux("send-keys", "x")
    wait_until_nothing_is_left(waiting)
    assert started(waiting) == before


def test_clear_leaves_nothing(waiting):
    before = started(waiting)
    waiting.send("/clear")
    wait_until_nothing_is_left(waiting)
    assert started(waiting) == before


def test_quitting_leaves_nothing(waiting):
    before = started(waiting)
    waiting.send("/exit")
    look(waiting, "Exit")
    waiting.tmux("send-keys", "Enter")
    waiting.wait(lambda: not waiting.tmux("list-sessions"), "waiting for the client to exit")
    waiting.ask("status")  # at exit there is only time to note the end, and the next command tidies up
    wait_until_nothing_is_left(waiting)
    assert started(waiting) == before


def test_a_resumed_agent_passes_the_gate(installed):
    client = installed(
        warm=WARM_UP, go=[launch("@@sub"), say("LAUNCHED"), say("REPORTED")], sub=[say("report", delay=4)]
    )
    client.mock.scripts["more"] = [say("more", delay=4)]  # each reports after Claude's turn has ended
    warm_up(client)
    client.send("@@go")
    client.wait_for("REPORTED")
    agent = re.search(r"agentId: (\w+)", client.mock.sent("go[1]"))[1]
    resume = Step([tool("SendMessage", to=agent, summary="more", message="@@more")])
    client.mock.scripts |= {"fits": [resume, say("SENT"), say("HEARD")], "full": [resume, say("DENIED")]}
    client.send("@@fits")
    client.wait_for("HEARD")
    client.mock.used["5h"] = 95
    client.send("hello")
    client.wait_for("5h 95")
    client.send("@@full")
    look(client, "DENIED")
    assert "claude-task denied this launch" in client.mock.sent("full[1]")
    assert client.mock.labels().count("more[0]") == 1
