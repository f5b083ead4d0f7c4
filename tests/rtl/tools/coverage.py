#!/usr/bin/env python3
"""Runs the RTL tests on models with Verilator's line and toggle counters, and lists what they miss.

A point counts once, however many parameter sets and instances have it. Exit status 1 means that
fewer than 98% of the lines ran.
"""

import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from models import RTL, Builder, argument_parser, run

LEAST_LINES = 0.98
LEAST_VERILATOR = (
    5.052  # 5.006 counts 0 for blocks that return, or whose condition calls a function
)
# These models have no assertions, and are not optimized.
PROGRAMS = [["module_tests", "~[assertions]~[.long]"], ["combiner_tests", "~[slow]~[.long]"]]

Points = dict[tuple[str, int, str], bool]  # by file, line and name: was it hit?


def counters(folder: Path) -> Iterator[tuple[str, bool]]:
    hit: dict[str, bool] = defaultdict(bool)
    for path in folder.glob("*.dat"):
        for line in path.read_text().splitlines()[1:]:
            key, _, count = line.rpartition("' ")
            hit[key] |= count != "0"
    yield from hit.items()


def lines_in(spans: str) -> Iterator[int]:
    for first, last in re.findall(r"(\d+)(?:-(\d+))?", spans):
        yield from range(int(first), int(last or first) + 1)


def read_points(folder: Path) -> dict[str, Points]:
    points: dict[str, Points] = {kind: defaultdict(bool) for kind in ("line", "branch", "toggle")}
    spans = {}
    for key, hit in counters(folder):
        fields = dict(field.split("\x02") for field in key.split("\x01")[1:])
        if not Path(fields["f"]).is_relative_to(RTL):
            continue
        file, line = str(Path(fields["f"]).relative_to(RTL)), int(fields["l"])
        if fields["page"].startswith("v_toggle"):
            points["toggle"][file, line, fields["o"]] |= hit
        else:
            point = file, line, f"{fields['o']} at column {fields['n']}"
            points["branch"][point] |= hit
            spans[point] = fields.get("S", "")
    # A line has run only if every block that it belongs to has.
    for point, hit in points["branch"].items():
        for line in lines_in(spans[point]):
            points["line"][point[0], line, ""] = hit and points["line"].get(
                (point[0], line, ""), True
            )
    return points


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the test programs")
    arguments = parser.parse_args()
    if float(run(arguments.verilator, "--version").split()[1]) < LEAST_VERILATOR:
        parser.error(f"coverage needs Verilator {LEAST_VERILATOR}; older ones lose counts")
    folder = arguments.folder
    builder = Builder(folder, arguments.verilator, arguments.compiler, True, False)
    builder.build_all(arguments.jobs)
    for stale in folder.glob("*.dat"):
        stale.unlink()
    environment = {**os.environ, "WORMFOLD_RTL_MODELS": str(folder)}
    for program, *selection in PROGRAMS:
        subprocess.run([arguments.programs / program, *selection], env=environment, check=True)

    points = read_points(folder)
    share = {}
    for kind, hits in points.items():
        missed = sorted(point for point, hit in hits.items() if not hit)
        report = folder / f"missed-{kind}.txt"
        report.write_text("".join(f"{file}:{line} {name}\n" for file, line, name in missed))
        share[kind] = 1 - len(missed) / len(hits)
        print(f"{kind}: {len(hits) - len(missed)} of {len(hits)}, {share[kind]:.1%}; see {report}")
    return 0 if share["line"] >= LEAST_LINES else 1


if __name__ == "__main__":
    sys.exit(main())
