"""Run the benchmarks, and list the results with the worst first."""

import argparse
import sys
from importlib import import_module

GROUPS = ("sliders", "explorers", "simulations", "fits", "startup", "memory")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}")
    parser.add_argument(
        "--lessons", nargs="+", metavar="NN", help="time only these lessons' sliders"
    )
    options = parser.parse_args()
    groups = options.groups or GROUPS
    if unknown := set(groups) - set(GROUPS):
        parser.error(f"there is no group {min(unknown)!r}; try {', '.join(GROUPS)}")
    results = []
    for group in groups:
        lessons = [options.lessons] if group == "sliders" and options.lessons else []
        for result in import_module(f"benchmarks.{group}").measure(*lessons):
            print(result, file=sys.stderr, flush=True)
            results.append(result)
    print(f"\n{'':<66} {'ours':>9} {'peer':>9} {'ratio':>11} must / goal")
    print(*sorted(results, key=lambda result: result.margin), sep="\n")
    return any(result.must and result.ratio < result.must for result in results)


sys.exit(main())
