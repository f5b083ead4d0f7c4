#!/usr/bin/env python3
"""Runs the proofs of proofs.toml with Yosys and ABC.

A proof passes if its assertions hold in every reachable state, each cover is reached, and each
planted fault breaks the assertion that guards against it. Exit status: 0 passed, 1 failed,
77 no Yosys with read_slang on PATH.
"""

import argparse
import json
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

FORMAL = Path(__file__).resolve().parent
RTL = FORMAL.parent / "rtl"
SKIPPED = 77
TOP_DUTIES = "u_check.*given_*"
CPU_SECONDS = 600  # for one run of ABC
SEARCH = f"scleanup; dc2; bmc3 -F 80 -T {CPU_SECONDS}"  # for covers and planted faults


class Failure(Exception):
    pass


@dataclass
class Proof:
    """The keys are explained in proofs.toml."""

    top: str
    parameters: dict[str, int] = field(default_factory=dict)
    straps: dict[str, str] = field(default_factory=dict)
    assume: list[str] = field(default_factory=list)
    omit: list[str] = field(default_factory=list)
    stubs: list[str] = field(default_factory=list)
    simplify: list[dict[str, str]] = field(default_factory=list)
    induction: bool = False
    faults: list[dict[str, str]] = field(default_factory=list)
    long: bool = False


def run(folder: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Failure(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def edit(folder: Path, file: str, old: str, new: str) -> None:
    text = (folder / file).read_text()
    if text.count(old) != 1:
        raise Failure(f"{file} must hold '{old}' once; update proofs.toml")
    (folder / file).write_text(text.replace(old, new))


def copy_sources(folder: Path, proof: Proof) -> None:
    for path in [*RTL.rglob("*.sv"), *FORMAL.rglob("*.sv"), FORMAL / "cover_to_assert.v"]:
        shutil.copy(path, folder)
    for module in proof.stubs:
        path = folder / f"{module}.sv"
        ports, _, _ = path.read_text().partition("\n);\n")
        path.write_text(f"{ports}\n);\nendmodule\n")
    for change in proof.simplify:
        edit(folder, **change)


def export(folder: Path, proof: Proof, goals: dict[str, str]) -> None:
    """Writes an AIGER file for each goal, after the Yosys commands that select its assertions."""
    sources = sorted((path.name for path in folder.glob("*.sv")), key="wf_pkg.sv".__ne__)
    parameters = " ".join(f"-G {name}={value}" for name, value in proof.parameters.items())
    top = f"--top {proof.top} -D WF_PROOF_TOP={proof.top} {parameters}"
    script = [
        f"read_slang -j 1 --relax-enum-conversions {top} {' '.join(sources)}",
        *(f"delete -input w:{pin}; connect -set {pin} {to}" for pin, to in proof.straps.items()),
        *(f"chformal -remove c:{pattern}" for pattern in proof.omit),
        *(f"chformal -assert2assume c:{pattern}" for pattern in [TOP_DUTIES, *proof.assume]),
        "chformal -cover -remove c:* c:u_check.* %d",
        # Every 'x may be any value in every cycle, and one value for all who read it.
        "memory_collect; memory_map; setundef -undriven -anyseq",
        "delete -output; async2sync; chformal -lower; opt_clean; chformal -early",
        "design -save whole",
    ]
    for name, selection in goals.items():
        script.append(
            f"design -load whole; {selection}; opt_expr -keepdc; opt_clean; simplemap; aigmap; "
            "techmap; dffunmap; setundef -undriven -anyseq; aigmap; opt_clean; "
            f"write_aiger -zinit -ywmap {name}.json {name}.aig"
        )
    (folder / "export.ys").write_text("\n".join(script))
    run(folder, "yosys", "-q", "export.ys")


def assertions_of(folder: Path, goal: str) -> list[str]:
    paths = json.loads((folder / f"{goal}.json").read_text())["asserts"]
    names = [".".join(path).replace("\\", "") for path in paths]
    if not names:
        raise Failure(f"nothing to check in '{goal}'")
    return names


def solve(folder: Path, goal: str, engine: str) -> tuple[str | None, str]:
    """Returns the assertion that ABC refuted, if any, and its log."""
    names = assertions_of(folder, goal)
    log = run(folder, "yosys-abc", "-c", f"read {goal}.aig; fold; strash; {engine}")
    refuted = re.search(r"Output +(\d+) .*?was (?:trivially )?asserted", log)
    return names[int(refuted[1])] if refuted else None, log


def prove(folder: Path, proof: Proof) -> str:
    copy_sources(folder, proof)
    covers_alone = "chformal -assert -remove; techmap -map cover_to_assert.v t:$cover"
    export(folder, proof, {"assertions": "chformal -cover -remove", "covers": covers_alone})

    if proof.induction:
        engine = "bmc3 -F 3; orpos; scleanup; dc2; ind -F 2"
        success = ["No output asserted in 3 frames", "Networks are equivalent"]
    else:
        engine, success = f"dc2; scorr; pdr -T {CPU_SECONDS}", ["Property proved"]
    refuted, log = solve(folder, "assertions", engine)
    if not all(words in log for words in success):
        raise Failure(f"{refuted} does not hold" if refuted else log.strip().splitlines()[-1])

    covers = assertions_of(folder, "covers")
    for index, cover in enumerate(covers):
        if not solve(folder, "covers", f"&get; &cone -O {index}; &put; {SEARCH}")[0]:
            raise Failure(f"{cover} is never reached")
    return f"{len(assertions_of(folder, 'assertions'))} assertions, {len(covers)} covers"


def refute(folder: Path, proof: Proof, breaks: str, **fault: str) -> None:
    copy_sources(folder, proof)
    edit(folder, **fault)
    guard_alone = f"chformal -cover -remove; chformal -assert -remove c:* c:*{breaks} %d"
    export(folder, proof, {"fault": guard_alone})
    if not solve(folder, "fault", SEARCH)[0]:
        raise Failure(f"{breaks} misses '{fault['new']}' in place of '{fault['old']}'")


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check(name: str, proof: Proof) -> bool:
    start = cpu_seconds()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        try:
            if not proof.faults:
                raise Failure("a proof needs a planted fault")
            summary = prove(folder, proof)
            for fault in proof.faults:
                refute(folder, proof, **fault)
        except Failure as failure:
            print(f"{name}: FAILED: {failure}", flush=True)
            return False
    seconds = cpu_seconds() - start
    print(f"{name}: {summary}, {len(proof.faults)} planted faults, {seconds:.1f} s", flush=True)
    return True


def has_yosys() -> bool:
    return bool(shutil.which("yosys")) and "No such command" not in run(
        FORMAL, "yosys", "-p", "help read_slang"
    )


def main() -> int:
    table = tomllib.loads((FORMAL / "proofs.toml").read_text())
    proofs = {name: Proof(**keys) for name, keys in table.items()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: all but the long ones")
    parser.add_argument("--list", action="store_true", help="print the names, and prove nothing")
    arguments = parser.parse_args()
    names = arguments.names or [name for name in proofs if not proofs[name].long]
    if unknown := [name for name in names if name not in proofs]:
        parser.error(f"no proof is called {unknown[0]}; there are {', '.join(proofs)}")
    if arguments.list:
        print(*names)
        return 0
    if not has_yosys():
        print("Skipped: the proofs need a Yosys with read_slang on PATH.")
        return SKIPPED
    failed = [name for name in names if not check(name, proofs[name])]
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
