"""A stand-in for Claude Code: it writes what the client writes, and calls our three entry points."""

import io
import json
import os
import re
import sys
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC, datetime
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from claude_task.store.stamp import WIRING
from tests.contracts import contract

START = 1_800_000_000
OPUS, SONNET, HAIKU, FABLE = (
    f"claude-{name}" for name in ("opus-5-6", "sonnet-5-6", "haiku-5-5", "fable-5-2")
)
HOUR, DAY = 3600, 86400
TURN_USD = 0.04  # of `World.turn` with its defaults


class Result(NamedTuple):
    code: int
    out: str
    err: str


def limits(five=None, seven=None, five_reset=START + 4 * HOUR, seven_reset=START + 3 * DAY):
    windows = {"five_hour": (five, five_reset), "seven_day": (seven, seven_reset)}
    return {
        name: {"used_percentage": used, "resets_at": at}
        for name, (used, at) in windows.items()
        if used is not None
    }


def usage(new=2_000, read=50_000, output=700, **extra):
    return {
        "input_tokens": 0,
        "cache_creation_input_tokens": new,
        "cache_read_input_tokens": read,
        "output_tokens": output,
        "cache_creation": {"ephemeral_1h_input_tokens": new, "ephemeral_5m_input_tokens": 0},
        **extra,
    }


def reply_row(message_id, at=START, model=OPUS, tokens=None, content=(), stop="end_turn", **extra):
    message = {"id": message_id, "role": "assistant", "model": model, "content": list(content)}
    return {
        "message": message | {"stop_reason": stop, "usage": tokens or usage()},
        "requestId": f"req_{message_id}",
        "type": "assistant",
        "timestamp": datetime.fromtimestamp(at, UTC).isoformat(),
        "cwd": "/home/user/project",
        **extra,
    }


class World:
    """A default turn takes 1 point of the 5-hour window, and a ninth of a weekly point."""

    def __init__(self, root, clock):
        self.root, self.clock, self.now = root, clock, START
        self.claude, self.state, self.project = root / "claude", root / "state", root / "project"
        self.used = {"five_hour": 0.0, "seven_day": 0.0}
        self.resets = {"five_hour": START + 4 * HOUR, "seven_day": START + 3 * DAY}
        self.points_per_turn = 1.0
        self.with_plugin = set()
        self.screens = {}  # by session: the file that the plugin was told to draw
        self.cost, self.last, self.serial = {}, {}, count(1)

    # The three entry points

    def call(self, module, *args, stdin="", session="s1"):
        self.clock.move_to(self.now)
        (self.root / "stdin").write_bytes(stdin if isinstance(stdin, bytes) else stdin.encode())
        out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="\n", write_through=True)
        err, own_stdin = io.StringIO(), os.dup(0)
        variables = {"CLAUDE_CODE_SESSION_ID": session} if session else {}
        with open(self.root / "stdin") as file, mock.patch.dict(os.environ, variables):
            os.dup2(file.fileno(), 0)
            try:
                with (
                    mock.patch.object(sys, "argv", [module, *args]),
                    redirect_stdout(out),
                    redirect_stderr(err),
                ):
                    code = import_module(f"claude_task.commands.{module}").main()
            finally:
                os.dup2(own_stdin, 0)
                os.close(own_stdin)
        self.now += 0.01
        return Result(code or 0, out.buffer.getvalue().decode(), err.getvalue())

    def run(self, *args, session="s1"):
        return self.call("cli", *map(str, args), session=session)

    def text(self, *args, session="s1"):
        result = self.run(*args, session=session)
        assert result.code == 0, result.err
        return result.out

    def json(self, *args, session="s1"):
        result = json.loads(self.text(*args, "--json", session=session))
        if args[0] in ("report", "history"):  # most of their fields appear only in some histories
            contract(args[0]).validate(result)
        return result

    def hook(self, event, /, session="s1", **fields):
        payload = {"session_id": session, "cwd": str(self.project), "hook_event_name": event, **fields}
        result = self.call("hook", stdin=json.dumps(payload))
        assert (result.code, result.err) == (0, "")
        self.answered = json.loads(result.out or "{}")
        self.shown = self.answered.get("systemMessage", "")
        return self.answered.get("hookSpecificOutput", {})

    def relay(self, step, session="s1", **fields):
        """One call by the plugin."""
        self.hook("Plugin", session, step=step, **{"wiring": WIRING, "is_interactive": True} | fields)
        if "screen" in self.answered:
            self.screens[session] = Path(self.answered.pop("screen"))
        return self.answered

    def screen(self, session="s1"):
        """What the plugin draws above the prompt."""
        path = self.screens[session]
        return "\n".join(json.loads(path.read_bytes())["lines"].values()) if path.exists() else ""

    def plugin(self, *sessions, **fields):
        """The plugin has loaded in these sessions."""
        for session in sessions or ["s1"]:
            self.relay("start", session, **fields)
            if fields.get("is_interactive", True):
                self.with_plugin.add(session)
            else:
                self.with_plugin.discard(session)
        return self

    def usage(self, session="s1"):
        """What the plugin is told of the session. The client drops a window once its reset has passed."""
        windows = []
        for name, window in self.reading().items():
            if window["resets_at"] > self.now:
                resets_at = datetime.fromtimestamp(window["resets_at"], UTC).isoformat()
                windows.append(
                    {"kind": name, "percentUsed": window["used_percentage"], "resetsAt": resets_at}
                )
        return {
            "rateLimits": windows,
            "cost": {"usd": self.cost.get(session, 0)},
            "context": {"tokens": 52_000},
        }

    def request(self, session="s1", agent=None, step="request", **fields):
        """The checkpoint."""
        usage = self.usage(session)
        return self.relay(step, session, agent_id=agent, model=OPUS, usage=usage, **fields)

    def sit_out(self, reply, call):
        """As the plugin does, for as long as the reply is a pause. `call` takes the ticket."""
        while "pause" in reply:
            self.now = max(self.now, reply["pause"]["until"] + 0.001)
            reply = call(ticket=reply["ticket"])
        return reply

    def wake(self, session="s1"):
        """Lets time pass between turns, until the plugin has something to do or nothing to wait for."""
        reply = self.relay("idle", session)
        while "ask_again_at" in reply and not reply.keys() & {"submit", "ask"}:
            self.now = reply["ask_again_at"] + 0.001
            reply = self.relay("idle", session)
        if "submit" in reply:
            self.prompt(reply["submit"], session)
        return reply

    def answer(self, asked, choice, step="called", **fields):
        """The user picks the first option that starts so."""
        label = next(option for option in asked["ask"]["options"] if option.startswith(choice))
        return self.relay(step, ticket=asked["ticket"], answer={"text": label, "ms": 2_000}, **fields)

    def payload(self, session="s1", rate_limits=None, **fields):
        at, model, tokens = self.last.get(session, (self.now, OPUS, usage()))
        cost = self.cost.get(session, 0)
        is_full = any(used >= 100 for used in self.used.values())
        return {
            "session_id": session,
            "transcript_path": str(self.transcript(session)),
            "workspace": {"project_dir": str(self.project)},
            "model": {"id": model, "display_name": "Opus 5.6"},
            "cost": {"total_cost_usd": cost, "total_api_duration_ms": round(cost * 1e6)},
            "context_window": {"context_window_size": 1_000_000, "current_usage": tokens},
            "prompt_cache": {"ttl": "5m" if is_full else "1h", "expires_at": int(at) + HOUR},
            "rate_limits": rate_limits,
            **fields,
        }

    def statusline(self, rate_limits=None, session="s1", **fields):
        payload = json.dumps(self.payload(session, rate_limits, **fields))
        self.painted = self.call("statusline", stdin=payload).out.rstrip("\n")
        return re.sub(r"\x1b\[(31|33|39)m", "", self.painted)

    # What the client does

    def transcript(self, session="s1", agent=None):
        folder = self.claude / "projects" / "-home-user-project"
        return (
            folder / session / "subagents" / f"agent-{agent}.jsonl" if agent else folder / f"{session}.jsonl"
        )

    def write(self, *rows, session="s1", agent=None):
        path = self.transcript(session, agent)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            for row in rows:
                file.write(
                    row if isinstance(row, bytes) else json.dumps(row, separators=(",", ":")).encode() + b"\n"
                )
        os.utime(path, (self.now, self.now))

    def points_for(self, model, tokens):
        weighted = 1.25 * tokens["cache_creation_input_tokens"] + 5 * tokens["output_tokens"]
        weighted += 0.025 * tokens["cache_read_input_tokens"]
        weight = {OPUS: 1, SONNET: 1.5 / 2.2, HAIKU: 0.1 / 2.2, FABLE: 8 / 2.2}.get(model, 1)
        return self.points_per_turn * weight * weighted / 7_250

    def burn(self, points):
        """Move the meter, as this or another device would."""
        for name, share, length in (("five_hour", 1, 5 * HOUR), ("seven_day", 1 / 9, 7 * DAY)):
            if name in self.used:
                if self.now >= self.resets[name]:
                    self.used[name], self.resets[name] = 0, int(self.now) + length
                self.used[name] += points * share

    def reading(self):
        return {
            name: {"used_percentage": min(100, int(used + 1e-6)), "resets_at": self.resets[name]}
            for name, used in self.used.items()
        }

    def turn(self, session="s1", agent=None, model=OPUS, last=False, seconds=15, shown=True, **sizes):
        """One response: its transcript row, its share of the meter, and the status line after it."""
        self.now += seconds
        tokens = usage(**sizes)
        stop = "end_turn" if last else "tool_use"
        self.write(
            reply_row(f"msg_{next(self.serial)}", self.now - 0.002, model, tokens, stop=stop),
            session=session,
            agent=agent,
        )
        self.burn(0 if sizes.get("speed") == "fast" else self.points_for(model, tokens))
        # At Opus prices, whatever the model: tests of dollars use Opus.
        usd = 8 * tokens["cache_creation_input_tokens"] + 20 * tokens["output_tokens"]
        usd = (usd + 0.2 * tokens["cache_read_input_tokens"]) / 1e6
        self.cost[session] = self.cost.get(session, 0) + usd * (model == OPUS)
        if not agent:
            self.last[session] = self.now, model, tokens
        if shown:
            self.statusline(self.reading(), session, cost=self._cost(session))

    def _cost(self, session):
        return {"total_cost_usd": self.cost[session], "total_api_duration_ms": self.now * 1000 - START * 1000}

    def work(self, turns, **how):
        for n in range(turns):
            self.turn(last=n == turns - 1, **how)

    def agent(self, name, turns=4, kind="general-purpose", session="s1", **how):
        self.work(turns, agent=name, session=session, **how)
        self.transcript(session, name).with_suffix(".meta.json").write_text(json.dumps({"agentType": kind}))

    def measured(self, five=None, seven=None):
        """Work until the rates are known, then let another device take the meter to the given percents."""
        self.work(27)
        for name, used in (("five_hour", five), ("seven_day", seven)):
            if used is not None:
                self.used[name] = used - self.points_per_turn * (1 if name == "five_hour" else 1 / 9)
        self.turn(last=True)
        return self

    def task(self, declared, actual, *args, **how):
        """An estimate, its work and `--done`."""
        self.json("work", "--turns", declared, *args)
        self.work(actual, **how)
        return self.json("--done")

    def prompt(self, text="go", session="s1"):
        if session in self.with_plugin:
            self.relay("prompt", session)
        return self.hook("UserPromptSubmit", session, prompt=text).get("additionalContext")

    def stop(self, message="Done.", running=(), session="s1"):
        tasks = [{"id": name, "type": "subagent"} for name in running]
        return self.hook("Stop", session, last_assistant_message=message, background_tasks=tasks)

    def launch(self, call, session="s1", tool="Agent", **tool_input):
        """The reason, if the gate denies it."""
        answer = self.hook("PreToolUse", session, tool_name=tool, tool_input=tool_input, tool_use_id=call)
        assert answer.get("permissionDecision") in (None, "deny")
        return answer.get("permissionDecisionReason")

    # Shorthands

    def estimate(self, turns=10, *args, session="s1"):
        return self.json("work", "--turns", turns, "--dry-run", *args, session=session)

    def used_now(self):
        return {name: window["used"] for name, window in self.json("status")["windows"].items()}

    def learned(self):
        return self.json("status")["model"]

    def history(self):
        return self.json("history", "--last", 1000)["tasks"]

    def files(self):
        return {
            path: path.read_bytes()
            for path in self.root.rglob("*")
            if path.is_file() and path.name != "stdin"
        }

    def configure(self, text):
        self.state.mkdir(exist_ok=True)
        (self.state / "config.toml").write_bytes(text if isinstance(text, bytes) else text.encode())

    def define(self, name, text, folder=None):
        path = (folder or self.claude) / "agents" / f"{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
