"""How the client treats the status line that was there before ours."""

import json
import re
import subprocess


def with_line(command):
    def write(client):
        settings = {"statusLine": {"type": "command", "command": command}}
        (client.config / "settings.json").write_text(json.dumps(settings))

    return write


def test_a_slow_line_shows_directly_above_ours(installed):
    client = installed(with_line("sleep 7; echo THEIR-LINE"))
    client.start()
    assert re.search(r"THEIR-LINE *\n *project · ", client.tmux("capture-pane", "-p"))


def test_the_client_ends_a_line_that_hangs(installed):
    client = installed(with_line("if [ -e hang ]; then rm hang; sleep 9876; fi; echo THEIR-LINE"))

    def hangs():
        return subprocess.run(["pgrep", "-fx", "sleep 9876"], capture_output=True).returncode == 0

    client.start()
    (client.project / "hang").touch()
    client.tmux("send-keys", "BTab")  # a change of mode starts a render
    client.wait(hangs, "waiting for the line to hang")
    client.send("hello")
    client.wait(lambda: not hangs(), "waiting for the line to be ended")
