"""Times the library beside native peers, on the same arrays in one run, and prints a Markdown table.

Usage: main.py [TOPIC[:TEXT] ...]. A topic is a file in cases/, and TEXT picks the cases with it in their name.
RUNTIMES lists where to run, from chromium, firefox, node and go; the target applies to the first.
EARLIER_BUILD may name the dist/lib folder of another build, to be timed as a peer.
"""

import importlib
import os
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import SCRATCH, Case
from runtime import Runtime

# The same rule as in client/jobs.ts.
WARM_UP_RUNS, WARM_UP_SECONDS = 200, 0.7
TIMED_RUNS, TIMED_SECONDS = 31, 1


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


def rows(case: Case, runtimes: list[Runtime]) -> Iterator[list[str]]:
    """One row of the table for each peer."""
    with_channels = case.accuracy is not None and case.scores_channels
    measured = [runtime.measure(case, with_channels and runtime is runtimes[0]) for runtime in runtimes]
    ours = case.accuracy(measured[0][1]) if case.accuracy else ""
    for peer in case.peers:
        if isinstance(peer.run, str):
            call = replace(case, call=peer.run, options=case.options if peer.options is None else peer.options)
            theirs = [runtime.measure(call, False)[0] for runtime in runtimes]
        else:
            repeat(peer.run, WARM_UP_RUNS, WARM_UP_SECONDS)
            times, result = repeat(peer.run, TIMED_RUNS, TIMED_SECONDS)
            theirs = [statistics.median(times)] * len(runtimes)
        ratios = [other / ms if ms and other else 0 for (ms, _), other in zip(measured, theirs)]
        cells = [f"{figure(ms)} ({figure(ratio)}×)" if ms else "" for (ms, _), ratio in zip(measured, ratios)]
        met = peer.target is not None and ratios[0] >= peer.target
        target = "" if peer.target is None else f"{figure(peer.target)}×{'' if met else ' missed'}"
        yield [
            case.name,
            peer.name,
            figure(theirs[0] or 0),
            *cells,
            target,
            ours,
            peer.accuracy(result) if peer.accuracy else "",
        ]
    # OpenBLAS keeps its threads spinning for a while, which would slow the next case.
    time.sleep(0.3)


def chosen_cases(arguments: list[str]) -> Iterator[Case]:
    topics = sorted(path.stem for path in Path(__file__).with_name("cases").glob("[a-z]*.py"))
    for argument in arguments or topics:
        topic, _, text = argument.partition(":")
        yield from (case for case in importlib.import_module(f"cases.{topic}").cases() if text in case.name)


def main() -> None:
    warnings.simplefilter("ignore")
    SCRATCH.mkdir(parents=True, exist_ok=True)
    names = os.environ.get("RUNTIMES", "chromium,node").split(",")
    with ExitStack() as stack:
        runtimes = [stack.enter_context(closing(Runtime(name))) for name in names]
        print("First call, start-up included:", ", ".join(f"{r.name} {figure(r.first_call)} ms" for r in runtimes))
        header = ["Case", "Peer", "Peer, ms", *(f"{name}, ms" for name in names), "Target", "Ours", "Peer's"]
        print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
        for case in chosen_cases(sys.argv[1:]):
            for row in rows(case, runtimes):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
