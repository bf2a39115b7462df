"""The published Claude Code client, in a scratch home, in tmux or headless."""

import json
import re
import shlex
import subprocess
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from tests.conftest import SCRIPTS
from tests.e2e.mock_api import Mock

PATIENCE_SECONDS = 90


class Client:
    def __init__(self, root, binary, scripts):
        self.config, self.project, self.mock = root / "config", root / "project", Mock(scripts)
        for folder in (self.config, self.project, root / "home", root / "tmp", root / "bin"):
            folder.mkdir(mode=0o700)
        (root / "bin" / "claude").symlink_to(binary)
        for script in SCRIPTS.glob("claude-task*"):  # as pipx would
            (root / "bin" / script.name).symlink_to(script)
        self.env = {
            **dict.fromkeys(
                ("TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR", "TMUX_TMPDIR"), str(root / "tmp")
            ),
            "PATH": f"{root}/bin:/usr/bin:/bin",
            "HOME": str(root / "home"),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "CLAUDE_CONFIG_DIR": str(self.config),
            "ANTHROPIC_BASE_URL": self.mock.url,
            "CLAUDE_CODE_OAUTH_TOKEN": "made-up-placeholder-not-a-token",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        self.terminal, self.terminals = "t0", count()  # the one that keys go to
        trusted = {str(self.project): {"hasTrustDialogAccepted": True}}
        onboarded = {"hasCompletedOnboarding": True, "theme": "dark", "projects": trusted}
        (self.config / ".claude.json").write_text(json.dumps(onboarded))
        # Bash is not allowed wholesale, so a prompt for claude-task would stall the test.
        theirs = {
            "statusLine": {"type": "command", "command": "echo THEIR-LINE"},
            "permissions": {"allow": ["Bash(true)"]},
        }
        (self.config / "settings.json").write_text(json.dumps(theirs))

    def run(self, *command):
        ran = subprocess.run(
            command, env=self.env, cwd=self.project, input="", capture_output=True, text=True, timeout=120
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    def ask(self, *args):
        return json.loads(self.run("claude-task", *args, "--json"))

    def headless(self, prompt, *args):
        return self.run("claude", "-p", prompt, "--permission-mode", "default", *args)

    def tmux(self, *args):
        return subprocess.run(
            ["tmux", "-f", "/dev/null", *args], env=self.env, capture_output=True, text=True
        ).stdout

    def start(self, *args, columns=150, mode="default"):
        variables = [f"{name}={value}" for name, value in self.env.items()]
        command = shlex.join(["env", "-i", *variables, "claude", "--permission-mode", mode, *args])
        self.terminal = f"t{next(self.terminals)}"
        self.tmux(
            "new-session",
            "-d",
            "-s",
            self.terminal,
            "-x",
            str(columns),
            "-y",
            "60",
            "-c",
            str(self.project),
            command,
        )
        self.wait_for("THEIR-LINE")
        time.sleep(1)

    def screen(self):
        return "\n".join(
            line for line in self.tmux("capture-pane", "-p", "-t", self.terminal).splitlines() if line.strip()
        )

    def lines(self):
        """Ours, as the plugin draws them above the prompt."""
        return re.findall(r"^  claude-task: (.*?) *(?:\[-\])?$", self.screen(), re.MULTILINE)

    def choices(self):
        """The open question's, without the client's own."""
        return re.findall(r"^[ ❯]*\d\. (?!Type something|Chat about)(.+?) *$", self.screen(), re.MULTILINE)

    def keys(self, *keys):
        self.tmux("send-keys", "-t", self.terminal, *keys)

    def choose(self, key):
        time.sleep(1.5)  # a dialog ignores keys at first, in case they were meant for the prompt
        self.keys(key)

    def hook_processes(self):
        """Ours alone, since each test's have its own folder in their environment."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                is_ours = str(self.config).encode() in (process / "environ").read_bytes()
                if is_ours and b"claude_task_hook" in (process / "cmdline").read_bytes():
                    found.append(process.name)
        return found

    def send(self, line):
        self.keys("-l", line)
        time.sleep(0.5)  # or the client takes both for a paste
        self.keys("Enter")

    def say_yes(self):
        self.wait_for("Do you want to proceed?")
        time.sleep(1)
        self.keys("Enter")

    def wait_for(self, text):
        self.wait(lambda: text in self.screen(), f"waiting for {text!r}")

    def wait_for_question(self):
        self.wait(self.choices, "waiting for a question")

    def wait_until_gone(self, text):
        self.wait(lambda: text not in self.screen(), f"waiting for {text!r} to go")

    def wait_for_quiet(self):
        """Until no request has come for a few seconds, and no hook is running."""
        sent = None
        while sent != len(self.mock.requests):
            sent = len(self.mock.requests)
            time.sleep(3)
        self.wait(lambda: not self.hook_processes(), "waiting for the hooks to end")

    def wait(self, condition, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"{what}\n{self.screen()}"
            time.sleep(0.15)

    def quit(self):
        self.send("/exit")
        self.wait(lambda: not self.tmux("list-sessions"), "waiting for the client to exit")
