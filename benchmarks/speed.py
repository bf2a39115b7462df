"""Times whole processes, as ratios within one run. See docs/figures.md."""

import argparse
import json
import sys
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from benchmarks import cases
from benchmarks.crowd import add_sessions
from benchmarks.gen_history import write_history
from benchmarks.home import BenchHome
from benchmarks.kept_days import add_kept_days
from benchmarks.timing import measure

GROUPS = ("light", "scale", "commands", "report", "years", "lines")
SLOW_ROUNDS = 5  # for what takes seconds on a large history
SESSIONS_PER_MB = 0.8
TOTALS = {
    "responses": "responses",
    "input": "input_tokens",
    "output": "output_tokens",
    "cache_write": "cache_creation_input_tokens",
    "cache_read": "cache_read_input_tokens",
}


def add_history(home: BenchHome, megabytes: float) -> Counter[str]:
    """Returns its true totals."""
    now = datetime.now(UTC)
    size = int(megabytes * 1e6)
    sessions = max(1, round(megabytes * SESSIONS_PER_MB))
    past = write_history(
        home.claude, sessions=sessions, total_bytes=size, subagent_share=0.3, seed=1, end=now
    )
    live = write_history(
        home.root / "live", sessions=1, total_bytes=size // 10, subagent_share=0, seed=2, end=now
    )
    [transcript] = (home.root / "live").rglob("*.jsonl")
    transcript.rename(home.transcript)
    return past + live


def check_totals(home: BenchHome, truth: Counter[str]) -> None:
    totals = json.loads(home.run(["claude-task", "report", "--all", "--json"]))["totals"]
    for ours, theirs in TOTALS.items():
        if totals[ours] != truth[theirs]:
            sys.exit(f"report disagrees with the generator on {ours}")


def time_light_paths(root: Path, args: argparse.Namespace) -> None:
    print("\nThe light path", flush=True)
    idle = BenchHome(root / "idle")
    working = BenchHome(root / "working")
    billed = BenchHome(root / "billed", on_a_plan=False)
    light = cases.light_cases(idle, working, billed, BenchHome(root / "reserved"))
    medians = measure(light, args.rounds, args.cpu)
    for name, parts in cases.TURNS.items():
        seconds = sum(medians[part] for part in parts)
        print(f"{name:36}{seconds * 1000:8.0f} ms{seconds / medians[cases.PYTHON]:16.2f}x {cases.PYTHON}")


def time_years(root: Path, args: argparse.Namespace) -> None:
    print("\nFive years of kept days, against a month; both with 100 MB of transcripts", flush=True)
    month, years = BenchHome(root / "month"), BenchHome(root / "years")
    for home in (month, years):
        add_history(home, 100)
        home.run(["claude-task", "report", "--all", "--json"])
    add_kept_days(years, 5 * 365)
    measure(cases.years_cases(month, years), args.rounds, args.cpu)


def time_scale(root: Path, args: argparse.Namespace) -> None:
    print("\n20,000 sessions in 2,000 projects, against 2,000 in 200", flush=True)
    few = BenchHome(root / "few")
    add_sessions(few, 2_000)
    many = BenchHome(root / "many")
    add_sessions(many, 20_000)
    measure(cases.scale_cases(few, many), args.rounds, args.cpu)


def time_history(root: Path, megabytes: float, args: argparse.Namespace) -> None:
    print(f"\n{megabytes:g} MB of history, and a live session of {megabytes / 10:g} MB", flush=True)
    home = BenchHome(root)
    check_totals(home, add_history(home, megabytes))
    if "report" in args.only:
        measure(cases.report_cases(home, args.peers), SLOW_ROUNDS, args.cpu)
    if "commands" in args.only:
        measure(cases.command_cases(home), args.rounds, args.cpu)
    if "lines" in args.only and args.peers:
        measure(cases.peer_line_cases(home, args.peers), SLOW_ROUNDS, args.cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS, help="the groups to run")
    parser.add_argument(
        "--peers", type=lambda path: Path(path).resolve(), help="an npm prefix with both peers"
    )
    parser.add_argument(
        "--history-mb", type=float, nargs="+", default=[10, 1000], help="the live session is a tenth"
    )
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a machine that is busy")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as root:
        if "light" in args.only:
            time_light_paths(Path(root), args)
        if "years" in args.only:
            time_years(Path(root), args)
        if "scale" in args.only:
            time_scale(Path(root), args)
    if {"commands", "report", "lines"}.intersection(args.only):
        for megabytes in args.history_mb:
            with tempfile.TemporaryDirectory() as root:
                time_history(Path(root), megabytes, args)


if __name__ == "__main__":
    main()
