"""Times whole processes, as ratios within one run. See docs/figures.md."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

SCRIPTS = Path(sys.executable).parent
LIBRARIES = "import click, filelock, platformdirs, pydantic\nclass Model(pydantic.BaseModel): x: int"
SESSION = "live"


class Case(NamedTuple):
    name: str
    command: list[str]
    against: str = ""
    stdin: Callable[[], str] = str
    before: Callable[[], object] = str


class Bench:
    """A throwaway home with a history, claude-task installed, and one live session."""

    def __init__(self, root: Path, history_mb: float, session_mb: float) -> None:
        self.root, self.claude = root, root / "claude"
        self.truth = self._generate(self.claude, history_mb, sessions=max(1, round(history_mb * 0.8)))
        live = self._generate(root / "live", session_mb, "--subagent-share", "0", "--seed", "2", sessions=1)
        self.truth = {key: total + live[key] for key, total in self.truth.items()}
        self.transcript = self.claude / "projects" / "-live" / f"{SESSION}.jsonl"
        self.transcript.parent.mkdir()
        next((root / "live").rglob("*.jsonl")).rename(self.transcript)
        (root / "bin").mkdir()
        (root / "bin" / "claude").write_text("#!/bin/sh\necho 2.1.358\n")
        (root / "bin" / "claude").chmod(0o755)
        self.node = shutil.which("node") or "node"
        self.env = {"HOME": str(root), "CLAUDE_CONFIG_DIR": str(self.claude), "LANG": "C.UTF-8"}
        self.env |= {"PATH": f"{root}/bin:{SCRIPTS}:{os.defpath}", "CLAUDE_CODE_SESSION_ID": SESSION}
        self.started, self.turn = int(time.time()), 0
        self.run(["claude-task", "install", "--yes"])
        self.settings = json.loads((self.claude / "settings.json").read_text())
        self.cache = Path(json.loads((self.claude / "claude-task" / "folders.json").read_text())["cache"])

    @staticmethod
    def _generate(folder: Path, megabytes: float, *options: str, sessions: int) -> dict[str, int]:
        sizes = ["--total-mb", str(megabytes), "--sessions", str(sessions)]
        script = Path(__file__).with_name("gen_history.py")
        return dict(json.loads(subprocess.check_output([sys.executable, script, folder, *sizes, *options])))

    def run(self, command: list[str], stdin: str = "") -> str:
        return subprocess.run(
            command, input=stdin, env=self.env, cwd=self.root, capture_output=True, text=True, check=True
        ).stdout

    def respond(self) -> None:
        """One more response in the live session, so that no tool can answer from its last result."""
        self.turn += 1
        message = {
            "id": f"msg_live{self.turn}",
            "role": "assistant",
            "model": "claude-opus-4-6",
            "usage": self.usage,
        }
        row = {
            "type": "assistant",
            "requestId": f"req_live{self.turn}",
            "sessionId": SESSION,
            "message": message,
        }
        with self.transcript.open("a") as file:
            file.write(
                json.dumps(row | {"timestamp": datetime.now(UTC).isoformat()}, separators=(",", ":")) + "\n"
            )

    @property
    def usage(self) -> dict[str, int]:
        sizes = {"input_tokens": 3, "output_tokens": 600, "cache_creation_input_tokens": 1_500}
        return sizes | {"cache_read_input_tokens": 90_000 + self.turn}

    def payload(self, **fields: object) -> str:
        windows = {"five_hour": (20, 3_600), "seven_day": (40, 86_400)}
        return json.dumps(
            {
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
                "rate_limits": {
                    name: {"used_percentage": used + self.turn // 20, "resets_at": self.started + left}
                    for name, (used, left) in windows.items()
                },
                **fields,
            }
        )


def per_response_cases(bench: Bench, peers: Path | None) -> list[Case]:
    line = ["sh", "-c", bench.settings["statusLine"]["command"]]
    hook = ["sh", "-c", bench.settings["hooks"]["PostToolBatch"][0]["hooks"][0]["command"]]
    estimate = ["claude-task", "work", "--turns", "20"]

    def respond() -> None:
        bench.respond()
        bench.run(line, bench.payload())

    def event(name: str) -> Callable[[], str]:
        return lambda: bench.payload(hook_event_name=name)

    cases = [
        Case("python -c pass", [sys.executable, "-c", "pass"]),
        Case("four libraries", [sys.executable, "-c", LIBRARIES]),
        Case("status line", line, "python -c pass", bench.payload, bench.respond),
        Case("per-turn hook", hook, "python -c pass", event("PostToolBatch")),
        Case("estimate", estimate, "four libraries", before=respond),
        Case("status", ["claude-task", "status"], "four libraries", before=respond),
        Case("Stop hook", hook, "four libraries", event("Stop"), respond),
        Case("--done", ["claude-task", "--done"], "four libraries", before=respond),
    ]
    if peers:
        script = str(peers / "node_modules" / ".bin" / "ccstatusline")
        cases.append(Case("ccstatusline", [bench.node, script], "status line", bench.payload, bench.respond))
        ccusage = [native_ccusage(peers), "statusline", "--offline"]
        cases.append(Case("ccusage statusline", ccusage, "status line", bench.payload, bench.respond))
    return cases


def report_cases(bench: Bench, peers: Path | None) -> list[Case]:
    report, against = ["claude-task", "report", "--all", "--json"], "ccusage daily" if peers else ""
    cases = [Case("ccusage daily", [native_ccusage(peers), "daily", "--json", "--offline"])] if peers else []
    cases.append(
        Case("first report", report, against, before=lambda: shutil.rmtree(bench.cache, ignore_errors=True))
    )
    return [*cases, Case("repeat report", report, against)]


def native_ccusage(peers: Path) -> str:
    [binary] = peers.glob("node_modules/@ccusage/*/bin/ccusage")
    binary.chmod(0o755)
    return str(binary)


def check_totals(bench: Bench) -> None:
    totals = json.loads(bench.run(["claude-task", "report", "--all", "--json"]))["totals"]
    names = {"responses": "responses", "input": "input_tokens", "output": "output_tokens"}
    names |= {"cache_write": "cache_creation_input_tokens", "cache_read": "cache_read_input_tokens"}
    if wrong := [ours for ours, theirs in names.items() if totals[ours] != bench.truth[theirs]]:
        sys.exit(f"report disagrees with the generator on {wrong}")


def measure(bench: Bench, cases: list[Case], rounds: int) -> None:
    """Cases take turns, so that a slow spell of the machine falls on all alike. The first round warms up."""
    seconds: dict[str, list[float]] = {case.name: [] for case in cases}
    megabytes = {}
    for round_number in range(rounds + 1):
        for case in cases:
            case.before()
            stdin, peak = case.stdin(), bench.root / "peak"
            start = time.perf_counter()
            if round_number < rounds:
                bench.run(case.command, stdin)
                seconds[case.name].append(time.perf_counter() - start)
            else:
                bench.run(["/usr/bin/time", "-f", "%M", "-o", str(peak), *case.command], stdin)
                megabytes[case.name] = int(peak.read_text()) / 1024
    medians = {name: statistics.median(times[1:]) for name, times in seconds.items()}
    for case in cases:
        ratio = f"{medians[case.name] / medians[case.against]:.2f}x {case.against}" if case.against else ""
        print(
            f"{case.name:20}{medians[case.name] * 1000:8.0f} ms{megabytes[case.name]:6.0f} MB   {ratio}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peers", type=lambda path: Path(path).resolve(), help="an npm prefix with both peers"
    )
    parser.add_argument(
        "--history-mb", type=float, nargs="+", default=[10, 1000], help="the live session is a tenth"
    )
    args = parser.parse_args()
    for size in args.history_mb:
        print(f"\n{size:g} MB of history, and a live session of {size / 10:g} MB", flush=True)
        with tempfile.TemporaryDirectory() as root:
            bench = Bench(Path(root), size, size / 10)
            check_totals(bench)
            measure(bench, report_cases(bench, args.peers), rounds=6)
            measure(bench, per_response_cases(bench, args.peers), rounds=16)


if __name__ == "__main__":
    main()
