"""A throwaway home with a history, claude-task installed, and one live session."""

import json
import os
import re
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

SCRIPTS = Path(sys.executable).parent
SESSION = "live"


def response_row(session: str, number: int, at: float, usage: dict[str, int]) -> str:
    name = f"{session}-{number}"
    message = {"id": f"msg_{name}", "role": "assistant", "model": "claude-opus-4-6", "usage": usage}
    row = {
        "type": "assistant",
        "requestId": f"req_{name}",
        "sessionId": session,
        "message": message,
        "timestamp": datetime.fromtimestamp(at, UTC).isoformat(),
    }
    return json.dumps(row, separators=(",", ":")) + "\n"


class BenchHome:
    def __init__(self, root: Path, on_a_plan: bool = True) -> None:
        self.root = root
        self.claude = root / "claude"
        self.on_a_plan = on_a_plan
        self.started = int(time.time())
        self.turn = 0
        self.transcript = self.claude / "projects" / "-live" / f"{SESSION}.jsonl"
        self.transcript.parent.mkdir(parents=True)
        (root / "bin").mkdir()
        (root / "bin" / "claude").write_text("#!/bin/sh\necho 2.1.358\n")
        (root / "bin" / "claude").chmod(0o755)
        self.env = {
            "HOME": str(root),
            "LANG": "C.UTF-8",
            "PATH": f"{root}/bin:{SCRIPTS}:{os.defpath}",
            "CLAUDE_CONFIG_DIR": str(self.claude),
            "CLAUDE_CODE_SESSION_ID": SESSION,
        }
        self.run(["claude-task", "install", "--yes"])

        folders = json.loads((self.claude / "claude-task" / "folders.json").read_text())
        self.state = Path(folders["state"])
        self.cache = Path(folders["cache"])
        self.config = Path(folders["config"])
        settings = json.loads((self.claude / "settings.json").read_text())
        self.status_line = ["sh", "-c", settings["statusLine"]["command"]]
        self.hook = ["sh", "-c", settings["hooks"]["PostToolBatch"][0]["hooks"][0]["command"]]
        plugin = "".join(path.read_text() for path in self.claude.glob("skills/task-limits/hooks/*.js"))
        commands = dict(re.findall(r"const (\w+) = (\[.*\]);", plugin))
        self.plugin_capture = json.loads(commands["CAPTURE"])
        self.plugin_hook = json.loads(commands["HOOK"])

    def run(self, command: list[str], stdin: str = "") -> str:
        return subprocess.run(
            command, input=stdin, env=self.env, cwd=self.root, capture_output=True, text=True, check=True
        ).stdout

    def respond(self) -> None:
        """One more response in the live session, so that no tool can answer from its last result."""
        self.turn += 1
        with self.transcript.open("a") as file:
            file.write(response_row(SESSION, self.turn, time.time(), self.usage))

    def respond_and_draw(self) -> None:
        self.respond()
        self.run(self.status_line, self.payload())

    @property
    def usage(self) -> dict[str, int]:
        return {
            "input_tokens": 3,
            "output_tokens": 600,
            "cache_creation_input_tokens": 1_500,
            "cache_read_input_tokens": 90_000 + self.turn,
        }

    @property
    def windows(self) -> dict[str, dict[str, int]]:
        rise = self.turn // 20
        return {
            "five_hour": {"used_percentage": 20 + rise, "resets_at": self.started + 3_600},
            "seven_day": {"used_percentage": 40 + rise, "resets_at": self.started + 86_400},
        }

    def plugin_reading(self) -> str:
        limits = []
        for name, window in self.windows.items() if self.on_a_plan else ():
            resets_at = datetime.fromtimestamp(window["resets_at"], UTC).isoformat()
            limits.append({"kind": name, "percentUsed": window["used_percentage"], "resetsAt": resets_at})
        cost = {"usd": 0.075 * self.turn}
        return json.dumps({"session_id": SESSION, "changed": ["cost"], "rateLimits": limits, "cost": cost})

    def payload(self, **fields: object) -> str:
        payload: dict[str, object] = {
            "session_id": SESSION,
            "transcript_path": str(self.transcript),
            "cwd": str(self.root),
            "workspace": {"current_dir": str(self.root), "project_dir": str(self.root)},
            "model": {"id": "claude-opus-4-6", "display_name": "Opus 4.6"},
            "cost": {"total_cost_usd": 0.075 * self.turn, "total_api_duration_ms": self.turn},
            "context_window": {
                "total_input_tokens": 91_503,
                "context_window_size": 200_000,
                "current_usage": self.usage,
            },
        }
        if self.on_a_plan:
            payload["rate_limits"] = self.windows
        return json.dumps(payload | fields)
