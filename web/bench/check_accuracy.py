"""Fails if the library's accuracy on the suite passes a limit in suite/groups.py. It runs no peers."""

import sys
from statistics import median

from suite.cases import load_cases
from suite.groups import GROUPS
from suite.library import Figure, overall_figures, score_library


def main() -> None:
    outcomes = score_library(load_cases())
    figures = []
    for name, group in GROUPS.items():
        errors = {outcome.case.name: outcome.error for outcome in outcomes if outcome.case.group == name}
        worst = max(errors, key=errors.__getitem__)
        figures.append(Figure(f"{name}, median, {group.unit}", median(errors.values()), group.median))
        figures.append(Figure(f"{name}, worst ({worst}), {group.unit}", errors[worst], group.worst))
    figures += overall_figures(outcomes)
    passed = [figure.value <= figure.limit for figure in figures]
    for figure, ok in zip(figures, passed):
        print(f"{'ok  ' if ok else 'FAIL'} {figure.label}: {figure.value:.2f}, at most {figure.limit}")
    print(f"{passed.count(True)} passed, {passed.count(False)} failed")
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
