"""A made-up Claude Code for `demo`: its transcripts, its plan's meter and its status line payloads."""

import json
import os
from datetime import UTC, datetime
from random import Random
from typing import Any

from claude_task.model.cost.prices import PriceList, Tokens
from claude_task.model.limits.limit import DAY, FIVE_HOURS, FULL, WEEK

OPUS = "claude-opus-5-6"
SONNET = "claude-sonnet-5-6"
MODEL_NAMES = {OPUS: "Opus 5.6", SONNET: "Sonnet 5.6"}
WEIGHTS = {OPUS: 1, SONNET: 0.68}
TURN_SECONDS = 45
FIRST_CONTEXT = 30_000
TOKENS_PER_POINT = 17_000  # this sample's plan, in weighted tokens
WEEK_IN_WINDOWS = 9


class SampleClient:
    def __init__(
        self, claude: str, prices: PriceList, now: float, week_used: float, week_days_left: float
    ) -> None:
        self.now = now
        self.used = 0.0
        self.resets_at = now + FIVE_HOURS.seconds
        self.session = ""
        self.folder = ""
        self._claude = claude
        self._prices = prices
        self._week_used = week_used
        self._week_resets_at = now + week_days_left * DAY
        self._model = OPUS
        self._context = FIRST_CONTEXT
        self._usage: dict[str, Any] = {}
        self._usd = 0.0
        self._turns = 0
        self._dice = Random(1)
        os.makedirs(os.path.join(claude, "projects", "sample"))
        os.mkdir(os.path.join(claude, ".git"))  # so that no project settings are looked for above it

    def start_session(self, session: str, folder: str, model: str = OPUS) -> None:
        self.session = session
        self.folder = folder
        self._model = model
        self._context = FIRST_CONTEXT
        self._usd = 0

    def respond(self) -> None:
        new = self._dice.randint(300, 2_000)
        output = self._dice.randint(200, 1_200)
        self._usage = {
            "cache_creation_input_tokens": new,
            "cache_creation": {"ephemeral_1h_input_tokens": new},
            "cache_read_input_tokens": self._context,
            "output_tokens": output,
        }
        tokens = Tokens(write_1h=new, cache_read=self._context, output=output)
        self._usd += self._prices[self._model].usd(tokens)
        weighted_tokens = 1.25 * new + 5 * output + 0.025 * self._context
        self._spend(WEIGHTS[self._model] * weighted_tokens / TOKENS_PER_POINT)
        self.now += TURN_SECONDS
        self._context += new
        self._turns += 1
        self._write({"message": {"id": f"msg_{self._turns}", "model": self._model, "usage": self._usage}})

    def reject(self) -> None:
        """The row that Claude Code writes when the 5-hour window is full."""
        limits = {"status": "rejected", "rateLimitType": FIVE_HOURS.name, "resetsAt": self.resets_at}
        message = {"id": f"error_{self._turns}", "model": "<synthetic>", "usage": {}}
        self._write(
            {"message": message, "isApiErrorMessage": True, "error": "rate_limit", "quotaLimits": limits}
        )

    def status_payload(self) -> dict[str, Any]:
        return {
            "session_id": self.session,
            "cwd": self.folder,
            "model": {"id": self._model, "display_name": MODEL_NAMES[self._model]},
            "cost": {"total_api_duration_ms": self._turns, "total_cost_usd": self._usd},
            "context_window": {"context_window_size": 1_000_000, "current_usage": self._usage},
            "rate_limits": {
                FIVE_HOURS.name: {"used_percentage": min(FULL, int(self.used)), "resets_at": self.resets_at},
                WEEK.name: {"used_percentage": int(self._week_used), "resets_at": self._week_resets_at},
            },
        }

    def _spend(self, points: float) -> None:
        if self.now >= self.resets_at:
            self.used = 0
            self.resets_at = self.now + FIVE_HOURS.seconds
        if self.now >= self._week_resets_at:
            self._week_used = 0
            self._week_resets_at += WEEK.seconds
        self.used += points
        self._week_used += points / WEEK_IN_WINDOWS

    def _write(self, fields: dict[str, Any]) -> None:
        timestamp = datetime.fromtimestamp(self.now, UTC).isoformat()
        row = {"type": "assistant", "timestamp": timestamp, "cwd": self.folder, **fields}
        transcript = os.path.join(self._claude, "projects", "sample", f"{self.session}.jsonl")
        with open(transcript, "a", encoding="utf-8") as file:
            file.write(json.dumps(row) + "\n")
        os.utime(transcript, (self.now, self.now))
