"""A made-up Claude Code session for `demo`: a transcript and status line payloads."""

import json
import os
import time
from datetime import UTC, datetime
from random import Random
from typing import Any

from claude_task.model.limits.limit import FIVE_HOURS, WEEK

MODEL = "claude-opus-5-6"
TURN_SECONDS = 45
TOKENS_PER_POINT = 17_000  # this sample's plan, in weighted tokens
WEEK_IN_WINDOWS = 9
WEEK_USED_AT_START = 41


class SampleSession:
    id = "demo"

    def __init__(self, claude: str) -> None:
        self.now = time.time() // 3600 * 3600
        self.resets_at = self.now + 5 * 3600
        self.used = 0.0
        self._week_resets_at = self.now + 4 * 86400
        self._context = 30_000
        self._turns = 0
        self._dice = Random(1)
        self._transcript = os.path.join(claude, "projects", "demo", f"{self.id}.jsonl")
        os.makedirs(os.path.dirname(self._transcript))
        os.mkdir(os.path.join(claude, ".git"))  # so that no project settings are looked for above it

    def respond(self) -> dict[str, Any]:
        """Play one turn, and return the status line's payload after it."""
        new = self._dice.randint(300, 2_000)
        output = self._dice.randint(200, 1_200)
        usage = {
            "cache_creation_input_tokens": new,
            "cache_creation": {"ephemeral_1h_input_tokens": new},
            "cache_read_input_tokens": self._context,
            "output_tokens": output,
        }
        weighted_tokens = 1.25 * new + 5 * output + 0.025 * self._context
        self.used += weighted_tokens / TOKENS_PER_POINT
        self.now += TURN_SECONDS
        self._context += new
        self._turns += 1
        self._write({"id": f"msg_{self._turns}", "model": MODEL, "usage": usage})
        return {
            "session_id": self.id,
            "model": {"id": MODEL},
            "cost": {"total_api_duration_ms": self._turns},
            "context_window": {"context_window_size": 1_000_000, "current_usage": usage},
            "rate_limits": {
                FIVE_HOURS.name: {"used_percentage": int(self.used), "resets_at": self.resets_at},
                WEEK.name: {
                    "used_percentage": int(WEEK_USED_AT_START + self.used / WEEK_IN_WINDOWS),
                    "resets_at": self._week_resets_at,
                },
            },
        }

    def _write(self, message: dict[str, Any]) -> None:
        row = {
            "type": "assistant",
            "timestamp": datetime.fromtimestamp(self.now, UTC).isoformat(),
            "message": message,
        }
        with open(self._transcript, "a", encoding="utf-8") as file:
            file.write(json.dumps(row) + "\n")
        os.utime(self._transcript, (self.now, self.now))
