"""Times whole processes, and prints each as a ratio to another of the same run."""

import resource
import statistics
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.home import BenchHome


class Case(NamedTuple):
    name: str
    home: BenchHome
    command: list[str]
    against: str = ""
    stdin: Callable[[], str] = str
    before: Callable[[], object] = str


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(cases: list[Case], rounds: int, by_cpu: bool) -> dict[str, float]:
    """Cases take turns, so that a slow spell of the machine falls on all alike. Returns the medians."""
    clock = time.perf_counter
    if by_cpu:
        clock = children_cpu_seconds
    seconds: dict[str, list[float]] = {case.name: [] for case in cases}
    for _ in range(1 + rounds):
        for case in cases:
            case.before()
            stdin = case.stdin()
            start = clock()
            case.home.run(case.command, stdin)
            seconds[case.name].append(clock() - start)

    for case in cases:
        _check_no_errors(case.home)

    medians = {}
    for name, times in seconds.items():
        medians[name] = statistics.median(times[1:])  # the first round warms up
    for case in cases:
        line = f"{case.name:36}{medians[case.name] * 1000:8.0f} ms{_peak_megabytes(case):6.0f} MB"
        if case.against:
            line += f"   {medians[case.name] / medians[case.against]:.2f}x {case.against}"
        print(line, flush=True)
    return medians


def _check_no_errors(home: BenchHome) -> None:
    """Hooks fail silently, and a failure is quick."""
    log = home.state / "errors.jsonl"
    if log.exists():
        sys.exit(log.read_text())


def _peak_megabytes(case: Case) -> float:
    case.before()
    peak = case.home.root / "peak"
    case.home.run(["/usr/bin/time", "-f", "%M", "-o", str(peak), *case.command], case.stdin())
    return int(peak.read_text()) / 1024
