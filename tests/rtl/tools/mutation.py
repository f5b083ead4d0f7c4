#!/usr/bin/env python3
"""Plants one fault at a time in the RTL, and requires the RTL tests to catch it.

Each mutant is one rule applied at one place, drawn at random from all such places. Only the models
that hold its module are rebuilt, smallest first, until a test fails. A mutant that does not compile
is replaced by the next. Exit status 1 means that fewer than 95% were caught.
"""

import hashlib
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from models import CHECKS, RTL, TESTS, Builder, Model, ToolError, argument_parser, read_models

LEAST_CAUGHT = 0.95
CPU_SECONDS = 120  # for one run of the tests, so that a mutant that hangs them ends
UNMUTATED = {"wf_pkg.sv", "wf_network.sv"}  # definitions, and wiring that no model here holds

# The RTL has spaces round binary operators, and none in ranges or after unary ones.
SWAPS = (
    "&& ||, || &&, & |, | &, ^ |, == !=, != ==, + -, - +, << >>, >> <<, < >=, > <=, >= >, "
    "|= &=, &= |=, ^= |=, += -=, -= +="
)
RULES = [
    *((f"(?<= ){re.escape(old)}(?= )", new) for old, new in map(str.split, SWAPS.split(", "))),
    (r"[!~](?=[\w(])", ""),
    (r"(?<=[ ({!])1'b0", "1'b1"),
    (r"(?<=[ ({!])1'b1", "1'b0"),
    (r"(?<= )'0", "'1"),
    (r"(?<= )'1", "'0"),
    (r"(?<=\bif \()", "1'b0 && "),
    (r"(?<=  )[\w.]+(\[[^ ]*\])* +<= [^;]*;", ";"),
]
# What happens at elaboration, and loop heads.
NOT_LOGIC = re.compile(r"parameter|localparam|: g_|\$error|^\s*(input|output) |^\s*/\*")
IGNORED = re.compile(r"//.*|for \([^;]*;[^;]*;[^)]*\)")


@dataclass(frozen=True)
class Mutant:
    path: Path
    number: int
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.path.name}:{self.number + 1}: {self.new.strip()}  // was: {self.old.strip()}"

    def rank(self, seed: int) -> bytes:
        """Its place in the draw, which edits elsewhere leave alone."""
        return hashlib.sha256(f"{seed} {self.path.name} {self.old} {self.new}".encode()).digest()

    def text(self) -> str:
        lines = self.path.read_text().splitlines()
        lines[self.number] = self.new
        return "\n".join([*lines, ""])


def mutants_of(path: Path) -> Iterator[Mutant]:
    for number, line in enumerate(path.read_text().splitlines()):
        if NOT_LOGIC.search(line):
            continue
        logic = IGNORED.sub(lambda match: "#" * len(match[0]), line)
        for pattern, new in RULES:
            for match in re.finditer(pattern, logic):
                yield Mutant(path, number, line, line[: match.start()] + new + line[match.end() :])


def holds(top: str, module: str) -> bool:
    sources = {path.stem: path for path in [*RTL.rglob("*.sv"), *TESTS.rglob("*.sv"), *CHECKS]}
    children = re.findall(r"^ +(wf_\w+) ", sources[top].read_text(), re.MULTILINE)
    return top == module or any(holds(child, module) for child in set(children))


@dataclass
class Campaign:
    builder: Builder
    programs: Path

    def passes(self, model: Model, folder: Path) -> bool:
        program = self.programs / ("combiner_tests" if model.is_arithmetic else "module_tests")
        selection = ["~[.long]~[slow]"] if model.is_arithmetic else [f"[{model.top}]"]
        done = subprocess.run(
            [program, "--abort", "--section", model.name, *selection],
            env={**os.environ, "WORMFOLD_RTL_MODELS": str(folder)},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS)),
            capture_output=True,
            check=False,
        )
        return done.returncode == 0

    def catcher(self, mutant: Mutant) -> Model | None:
        """The first model whose tests fail. Raises ToolError if the mutant does not compile."""
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            edited = folder / mutant.path.name
            edited.write_text(mutant.text())
            for sound in self.builder.folder.glob("wf_*.so"):
                shutil.copy(sound, folder)
            for model in read_models():
                if holds(model.top, mutant.path.stem):
                    self.builder.build(model, folder, edited)
                    if not self.passes(model, folder):
                        return model
        return None


def main() -> int:
    parser = argument_parser(__doc__, "the models, built without a mutant")
    parser.add_argument("programs", type=Path, help="the folder of the test programs")
    parser.add_argument("--count", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="a pattern for the mutants' descriptions")
    arguments = parser.parse_args()
    builder = Builder(arguments.folder, arguments.verilator, arguments.compiler)
    builder.optimize_arithmetic = False
    campaign = Campaign(builder, arguments.programs)
    if failing := [
        each.name for each in read_models() if not campaign.passes(each, builder.folder)
    ]:
        sys.exit(f"the tests fail without a mutant, on {', '.join(failing)}")

    files = [path for path in RTL.rglob("*.sv") if path.name not in UNMUTATED]
    mutants = [each for path in files for each in mutants_of(path)]
    chosen = [each for each in mutants if re.search(arguments.only, str(each))]
    caught, tried = 0, 0
    for mutant in sorted(chosen, key=lambda each: (each.rank(arguments.seed), each.number)):
        if tried == arguments.count:
            break
        try:
            catcher = campaign.catcher(mutant)
        except ToolError:
            print(f"invalid   {mutant}", flush=True)
            continue
        tried += 1
        caught += catcher is not None
        print(
            f"caught    {mutant}  [{catcher.top}]" if catcher else f"SURVIVED  {mutant}", flush=True
        )
    print(f"{caught} of {tried} caught, drawn from {len(mutants)}")
    return 0 if tried > 0 and caught >= LEAST_CAUGHT * tried else 1


if __name__ == "__main__":
    sys.exit(main())
