#!/usr/bin/env python3
"""Runs the RTL tests on models with Verilator's line and toggle counters, and lists what they miss.

A point counts once, however many parameter sets and instances have it. Exit status 1 means that
fewer than 98% of the lines ran.
"""

import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from models import RTL, Builder, Model, argument_parser, read_models, run

LEAST_LINES = 0.98
LEAST_VERILATOR = 5.052  # 5.006 counts 0 for many blocks that do run
LINES_AND_TOGGLES = "--coverage-line --coverage-toggle --coverage-max-width 64"
RETURN_IN_BRANCH = re.compile(r"(?<=[):]) +return [^;]*;")
MARKED_RETURN = r" begin if ($c1(1)) begin end \g<0> end"
RETURNING = {"wf_combiner", "wf_fan", "wf_routes"}

Points = dict[tuple[str, int, str], bool]  # by file, line and name: was it hit?


def counters(builder: Builder) -> Iterator[tuple[str, int, dict[str, str], bool]]:
    """The file, line and other fields of each counter in the RTL, and whether any run hit it."""
    hits: dict[str, bool] = defaultdict(bool)
    for path in builder.folder.glob("*.dat"):
        for line in path.read_text().splitlines()[1:]:
            key, _, count = line.rpartition("' ")
            hits[key] |= count != "0"
    for key, hit in hits.items():
        fields = dict(field.split("\x02") for field in key.split("\x01")[1:])
        if (path := Path(fields["f"])).is_relative_to(builder.rtl):
            yield str(path.relative_to(builder.rtl)), int(fields["l"]), fields, hit


def count(builder: Builder, models: list[Model], programs: Path, jobs: int) -> None:
    builder.optimize_arithmetic = False
    builder.build_all(models, jobs)
    for stale in builder.folder.glob("*.dat"):
        stale.unlink()
    environment = {**os.environ, "WORMFOLD_RTL_MODELS": str(builder.folder)}
    tags = ",".join({f"[{model.top}]" for model in models if not model.is_arithmetic})
    for command in [["module_tests", tags], ["combiner_tests", "~[slow]~[.long]"]]:
        subprocess.run([programs / command[0], command[1]], env=environment, check=True)


def count_returns(builder: Builder, programs: Path, jobs: int) -> dict[tuple[str, int], bool]:
    """Verilator counts at the end of a branch, which one that returns never reaches. So a second,
    smaller run uses a copy of the RTL with an empty `if` before each such return."""
    folder = builder.folder / "returns"
    builder = Builder(folder, builder.verilator, builder.compiler, "--coverage-line")
    builder.rtl = shutil.copytree(RTL, folder / "rtl", dirs_exist_ok=True)
    for path in builder.rtl.rglob("*.sv"):
        path.write_text(RETURN_IN_BRANCH.sub(MARKED_RETURN, path.read_text()))
    count(builder, [each for each in read_models() if each.top in RETURNING], programs, jobs)
    hits: dict[tuple[str, int], bool] = defaultdict(bool)
    for file, line, fields, hit in counters(builder):
        if "$c1" in (builder.rtl / file).read_text().splitlines()[line - 1]:
            hits[file, line] |= hit and fields["o"] == "if"
    return hits


def lines_in(spans: str) -> Iterator[int]:
    for first, last in re.findall(r"(\d+)(?:-(\d+))?", spans):
        yield from range(int(first), int(last or first) + 1)


def read_points(builder: Builder, returns: dict[tuple[str, int], bool]) -> dict[str, Points]:
    points: dict[str, Points] = {kind: defaultdict(bool) for kind in ("line", "branch", "toggle")}
    spans = {}
    for file, line, fields, hit in counters(builder):
        if fields["page"].startswith("v_toggle"):
            points["toggle"][file, line, fields["o"]] |= hit
        else:
            point = file, line, f"{fields['o']} at column {fields['n']}"
            returned = fields["o"] != "else" and returns.get((file, line), False)
            points["branch"][point] |= hit or returned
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
    builder = Builder(folder, arguments.verilator, arguments.compiler, LINES_AND_TOGGLES)
    count(builder, read_models(), arguments.programs, arguments.jobs)
    points = read_points(builder, count_returns(builder, arguments.programs, arguments.jobs))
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
