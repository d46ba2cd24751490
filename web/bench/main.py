"""Times the library beside native peers, on the same arrays in one run, and prints a Markdown table for each topic.

Usage: main.py [TOPIC[:TEXT] ...]. A topic is a file in cases/, and TEXT picks the cases with it in their name.
RUNTIMES lists where to run, from chromium, firefox, node and go; the target applies to the first.
EARLIER_BUILD may name the dist/lib folder of another build, to be timed as a peer.
The topic `jobs`, taken whole, ends with the large stack of large.ts.
"""

import importlib
import os
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import ROOT, SCRATCH, Case, Peer
from runtime import Runtime

# The same rule as in client/jobs.ts.
WARM_UP_RUNS, WARM_UP_SECONDS = 200, 0.7
TIMED_RUNS, TIMED_SECONDS = 31, 1.5

LARGE_STACK_PLANES = 50
"""1.7 GB."""


def repeat(run: Callable[[], Any], most: int, seconds: float) -> tuple[list[float], Any]:
    """The milliseconds that each of up to `most` runs took, and the last result."""
    times: list[float] = []
    while len(times) < most and sum(times) < seconds * 1000:
        start = time.perf_counter()
        result = run()
        times.append((time.perf_counter() - start) * 1000)
    return times, result


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def time_peer(peer: Peer, case: Case, runtimes: list[Runtime]) -> tuple[list[float | None], Any]:
    """The peer's milliseconds beside each runtime, and its result."""
    if isinstance(peer.run, str):
        call = replace(case, call=peer.run, options=case.options if peer.options is None else peer.options)
        measured = [runtime.measure(call, False) for runtime in runtimes]
        return [ms for ms, _ in measured], measured[0][1]
    repeat(peer.run, WARM_UP_RUNS, WARM_UP_SECONDS)
    times, result = repeat(peer.run, TIMED_RUNS, TIMED_SECONDS)
    # OpenBLAS keeps its threads spinning for a while, which would slow what comes next.
    time.sleep(0.3)
    return [statistics.median(times)] * len(runtimes), result


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_case(case: Case, runtimes: list[Runtime]) -> list[str]:
    """Prints one row for each peer, and returns a line for each target that is not met."""
    with_channels = case.accuracy is not None and case.scores_channels
    measured = [runtime.measure(case, with_channels and runtime is runtimes[0]) for runtime in runtimes]
    our_errors = [case.accuracy(measured[0][1])] if case.accuracy else []
    misses = []
    for peer in case.peers:
        theirs, result = time_peer(peer, case, runtimes)
        ratios = [other / ms if ms and other else 0 for (ms, _), other in zip(measured, theirs)]
        cells = [f"{figure(ms)} ({figure(ratio)}×)" if ms and ratio else "" for (ms, _), ratio in zip(measured, ratios)]
        errors = "; ".join(our_errors + ([peer.accuracy(result)] if peer.accuracy else [])).replace("-", "−")
        print_row([case.name if peer is case.peers[0] else "", peer.name, figure(theirs[0] or 0), *cells, errors])
        if peer.target is not None and ratios[0] < peer.target:
            misses.append(f"- {case.name}, beside {peer.name}: {figure(ratios[0])}× of {figure(peer.target)}×")
    return misses


def print_topic(argument: str, runtimes: list[Runtime]) -> list[str]:
    """Prints a topic's table, and returns a line for each target that is not met."""
    topic, _, text = argument.partition(":")
    module = importlib.import_module(f"cases.{topic}")
    header = ["Case", "Peer", "Its time", *(runtime.name.capitalize() for runtime in runtimes), "Error: ours; its"]
    print(f"\n{module.__doc__}\n")
    print_row(header)
    print(f"|{'---|' * len(header)}")
    return [miss for case in module.cases() if text in case.name for miss in print_case(case, runtimes)]


def main() -> None:
    warnings.simplefilter("ignore")
    SCRATCH.mkdir(parents=True, exist_ok=True)
    names = os.environ.get("RUNTIMES", "chromium,node").split(",")
    topics = sys.argv[1:] or sorted(path.stem for path in Path(__file__).with_name("cases").glob("[a-z]*.py"))
    with ExitStack() as stack:
        runtimes = [stack.enter_context(closing(Runtime(name))) for name in names]
        print("First call, start-up included:", ", ".join(f"{r.name} {figure(r.first_call)} ms" for r in runtimes))
        misses = [miss for topic in topics for miss in print_topic(topic, runtimes)]
    if misses:
        print(f"\nBelow their targets in {names[0]}:\n", *misses, sep="\n")
    if "jobs" in topics:
        print(flush=True)
        sys.exit(subprocess.call(["node", ".cache/scripts/large.js", str(LARGE_STACK_PLANES)], cwd=ROOT))


if __name__ == "__main__":
    main()
