"""What the user sees in the client's default view."""

import json
import re
import shutil

from claude_task.client.settings.files import PLUGIN
from tests.e2e.mock_api import bash, launch, say
from tests.e2e.test_asking import ESTIMATE, NEARLY, WAIT, add_settings, move_the_reset, parked
from tests.e2e.test_client import WARM_UP, warm_up

VERDICT = r': OK "Port the importer" · 5h \d+% → \d+% · 7d'


def test_a_verdict_shows_once_and_limits_makes_no_request(installed):
    client = installed(warm=WARM_UP, go=[ESTIMATE, *[bash("true")] * 4, say("The parser is ported.")])
    warm_up(client, five=38)
    client.send("@@go")
    client.wait_for("The parser is ported.")
    client.wait(lambda: re.search(r"▶ Port the importer .* \$\d\.\d\d of ~\$", client.screen()), "its spend")
    assert len(re.findall(VERDICT, client.screen())) == 1
    print(client.screen())

    requests = len(client.mock.requests)
    client.send("/limits")
    client.wait_for("marks an even pace")
    assert not re.search("task-limits|says:|```|a turn|learned", client.screen())
    assert re.search(r"Port the importer +project +paused", client.screen())
    assert len(client.mock.requests) == requests
    client.send("thanks")
    client.wait(lambda: len(client.mock.requests) > requests, "the next request")
    assert "even pace" not in str(client.mock.requests[requests:])


def test_a_line_is_replaced_by_the_next_news_and_cleared_at_the_next_prompt(installed):
    done = bash("claude-task --done", delay=4)
    client = installed(go=[ESTIMATE, done, say("OVER")], more=[say("NOTED")])
    client.start()
    client.send("@@go")
    client.wait(client.lines, "waiting for the verdict")
    [verdict] = client.lines()
    assert '"Port the importer"' in verdict
    client.wait_for("OVER")
    client.wait_for_quiet()
    [line] = client.lines()
    assert re.match(r'Done "Port the importer" · .*, against an estimate of', line)
    assert not re.search("task-limits|says:", client.screen())
    client.send("@@more")
    client.wait_for("NOTED")
    assert client.lines() == []


def test_a_question_and_a_wake_up_each_run_the_users_notification_hook(installed):
    client = installed(
        warm=WARM_UP, go=[ESTIMATE, say("NOTED")], later=[ESTIMATE, say("PARKED"), say("WOKEN")]
    )
    (log := client.project / "notified").touch()
    hooks = json.loads((client.config / "settings.json").read_text())["hooks"]
    theirs = [{"hooks": [{"type": "command", "command": f"cat >> {log}"}]}]
    add_settings(client, hooks=hooks | {"Notification": theirs})
    warm_up(client, five=NEARLY)
    client.send("@@go")
    client.wait_for_question()
    client.choose("4")
    client.wait_for("NOTED")
    client.mock.used["5h"] = 97
    move_the_reset(client, 15)
    client.send("@@later")
    client.wait_for("WOKEN")
    client.wait_for_quiet()
    notices = [json.loads(line) for line in log.read_text().splitlines()]
    question, wake_up = [notice["message"] for notice in notices if notice.get("title") == "claude-task"]
    assert question.startswith("Port the importer: about")
    assert wake_up.startswith('OK "Port the importer"')


def test_limits_shows_a_description_as_text(installed):
    client = installed(go=[bash("claude-task '``` **a** __init__' 10"), say("STOPPED")])
    client.start()
    client.send("@@go")
    client.wait_for("STOPPED")
    client.send("/limits")
    client.wait_for("to come")
    assert "``` **a** __init__  project" in client.screen()


def test_without_the_plugin_a_refusal_and_a_denial_each_show_once_and_no_wait_is_promised(installed):
    first = [ESTIMATE, launch("@@sub", "@@sub"), say("STOPPED")]
    client = installed(warm=WARM_UP, first=first, go=[WAIT, say("NOTED")])
    shutil.rmtree(client.config / PLUGIN)
    warm_up(client, five=97)
    client.send("@@first")
    client.wait_for("STOPPED")
    client.wait_for("? may not fit: Port the importer")
    assert client.screen().count('claude-task: REFUSE "Port the importer" · 5h 98% →') == 1
    assert client.screen().count("claude-task: denied subagents") == 1
    assert "stays half done" not in client.screen()
    assert re.search(
        r"\x1b\[(33|38;5;\d+)m5h 9\d", client.tmux("capture-pane", "-e", "-p", "-t", client.terminal)
    )

    client.send("@@go")
    client.wait_for("NOTED")
    assert "plugin" in client.mock.sent("go[1]")
    assert "⏸ until" not in client.screen()


def test_a_wake_up_shows_its_verdict_once(installed):
    client = parked(installed, seconds=15)
    client.wait_for("WOKEN")
    assert len(re.findall(VERDICT, client.screen())) == 1
