"""A scripted stand-in for the Messages API, on 127.0.0.1.

A prompt that contains `@@name` selects `scripts[name]`, and each assistant turn since that prompt moves
one step along it. A subagent gets its own script through a marker in its own prompt. A request for a
summary gets `Mock.summary`.
"""

import itertools
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.world import usage

TURN_USD = 0.02  # a default step, on Sonnet


class Step(NamedTuple):
    content: list
    delay: float = 0
    billed: bool = True
    output: int = 700  # tokens


def say(words, delay=0):
    return Step([{"type": "text", "text": words}], delay)


def tool(name, **arguments):
    return {"type": "tool_use", "name": name, "input": arguments}


def bash(command, delay=0):
    return Step([tool("Bash", command=command, description="run")], delay)


def launch(*prompts, kind="general-purpose"):
    return Step(
        [tool("Agent", description="sub task", prompt=prompt, subagent_type=kind) for prompt in prompts]
    )


def blocks(message):
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


class Mock:
    """Every scripted response moves the 5-hour meter by `points`, and the weekly one by a ninth of that."""

    def __init__(self, scripts):
        self.scripts, self.requests, self.ids = scripts, [], itertools.count(1)
        self.used, self.points = {"5h": 0, "7d": 0}, 0.4
        self.resets = {"5h": int(time.time()) + 9_000, "7d": int(time.time()) + 300_000}
        self.context, self.has_a_plan = 50_000, True
        self.summary = say("<summary>Mock summary.</summary>")
        self.rejected, self.peak, self.lock = 0, 0, threading.Lock()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.mock = self
        self.server.handle_error = lambda *_: None  # the client hangs up when it is interrupted
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def choose(self, body):
        """The step for a request, and its label, such as `go[2]`."""
        if not body.get("tools") or "[SUGGESTION MODE" in json.dumps(body["messages"][-2:]):
            return "side", say('{"title": "Mock title"}')._replace(billed=False)
        if "detailed summary of the conversation" in json.dumps(body["messages"][-2:]):
            return "compact", self.summary
        turns = 0
        for message in reversed(body["messages"]):
            if message["role"] == "assistant":
                turns += 1
            elif names := re.findall(
                r"@@(\w+)", " ".join(block.get("text", "") for block in blocks(message))
            ):
                steps = self.scripts[names[-1]]
                return f"{names[-1]}[{turns}]", steps[turns] if turns < len(steps) else say("ok")
        return "default", say("ok")

    def reset_in(self, seconds):
        """Move the 5-hour reset. The product hears of it with the next response."""
        self.resets["5h"] = int(time.time() + seconds)

    def spend(self, step):
        """Moves the meters. Returns False if the request has to be rejected."""
        with self.lock:
            if time.time() >= self.resets["5h"]:
                self.used["5h"], self.resets["5h"] = 0, int(time.time()) + 18_000
            if step.billed and max(self.used.values()) >= 100:
                self.rejected += 1
                return False
            self.used["5h"] += self.points * step.billed
            self.used["7d"] += self.points * step.billed / 9
            self.peak = max(self.peak, self.used["5h"])
            return True

    def labels(self):
        return [label for label, _ in self.requests if label != "side"]

    def limit_headers(self):
        if not self.has_a_plan:
            return {}
        headers = {"status": "allowed", "representative-claim": "five_hour", "reset": self.resets["5h"]}
        for name, used in self.used.items():
            headers |= {
                f"{name}-status": "allowed",
                f"{name}-utilization": min(used, 100) / 100,
                f"{name}-reset": self.resets[name],
            }
        return {f"anthropic-ratelimit-unified-{name}": value for name, value in headers.items()}

    def sent(self, label):
        """What the model was sent after its own last turn, in the latest request with this label."""
        messages = [body for name, body in self.requests if name == label][-1]["messages"]
        newest = itertools.takewhile(lambda message: message["role"] != "assistant", reversed(messages))
        return json.dumps([blocks(message) for message in newest], ensure_ascii=False)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reject(self, mock):
        rejected = {f"anthropic-ratelimit-unified-{name}": "rejected" for name in ("status", "5h-status")}
        self.begin("application/json", mock.limit_headers() | rejected | {"x-should-retry": "false"}, 429)
        error = {"type": "error", "error": {"type": "rate_limit_error", "message": "limit"}}
        self.wfile.write(json.dumps(error).encode())

    def begin(self, content_type, headers, status=200):
        self.send_response(status)
        for name, value in {"content-type": content_type, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def event(self, kind, **data):
        self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n".encode())

    def do_POST(self):
        mock, body = self.server.mock, json.loads(self.rfile.read(int(self.headers["content-length"])))
        if "count_tokens" in self.path or not self.path.startswith("/v1/messages"):
            return self.send_error(404)
        (label, step), n = mock.choose(body), next(mock.ids)
        mock.requests.append((label, body))
        time.sleep(step.delay)
        if not mock.spend(step):
            return self.reject(mock)
        content = [
            block | {"id": f"toolu_{n}_{i}"} if "name" in block else block
            for i, block in enumerate(step.content)
        ]
        message = {
            "id": f"msg_{n}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": content,
        }
        message |= {"stop_reason": "tool_use" if "name" in content[-1] else "end_turn"}
        message |= {"usage": usage(read=mock.context, output=step.output) if step.billed else usage(0, 0, 0)}
        headers = mock.limit_headers() | {"request-id": f"req_{n}"}
        if body.get("stream"):
            self.begin("text/event-stream", headers)
            return self.stream(message)
        self.begin("application/json", headers)
        return self.wfile.write(json.dumps(message).encode())

    def stream(self, message):
        self.event("message_start", message=message | {"content": [], "stop_reason": None})
        for index, block in enumerate(message["content"]):
            if "name" in block:
                start, delta = (
                    {"input": {}},
                    {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
                )
            else:
                start, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
            self.event("content_block_start", index=index, content_block=block | start)
            self.event("content_block_delta", index=index, delta=delta)
            self.event("content_block_stop", index=index)
        self.event("message_delta", delta={"stop_reason": message["stop_reason"]}, usage=message["usage"])
        self.event("message_stop")
