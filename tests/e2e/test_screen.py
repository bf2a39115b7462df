"""What the user sees in the client's default view."""

import re
import shutil

from claude_task.client.settings.files import PLUGIN
from tests.e2e.mock_api import bash, launch, say
from tests.e2e.test_asking import ESTIMATE, WAIT, parked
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
    assert re.search(r"Port the importer +project +paused", client.screen())
    assert len(client.mock.requests) == requests
    client.send("thanks")
    client.wait(lambda: len(client.mock.requests) > requests, "the next request")
    assert "even pace" not in str(client.mock.requests[requests:])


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
    client.wait_for("✗ refused: Port the importer")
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
