#!/usr/bin/env python3
"""Verilates the models of models.txt, each into a shared object that the RTL tests load."""

import argparse
import hashlib
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import Template

TESTS = Path(__file__).resolve().parents[1]
PROJECT = TESTS.parents[1]
RTL = PROJECT / "rtl"
CHECKS = sorted((PROJECT / "formal").glob("*/*.sv"))


class ToolError(Exception):
    pass


@dataclass(frozen=True)
class Model:
    top: str
    parameters: tuple[str, ...]

    @property
    def name(self) -> str:
        return "-".join([self.top, *(each.partition("=")[2] for each in self.parameters)])

    @property
    def is_arithmetic(self) -> bool:
        return self.top == "wf_combiner"


def read_models() -> list[Model]:
    lines = [line.split() for line in (TESTS / "models.txt").read_text().splitlines()]
    return [Model(line[0], tuple(line[1:])) for line in lines if line and line[0] != "#"]


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise ToolError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def ports_in(header: str) -> list[str]:
    """The initializers of Port. Verilator gives a port's top bit as an argument or a comment."""
    ports = []
    for line in header.splitlines():
        if name := re.search(r"&(\w+_[io])\b", line):
            top_bit = int(re.findall(r"(?:,|/\*)(\d+)[,:]0", line)[0])
            ports.append(f'{{"{name[1]}", &top_.{name[1]}, sizeof top_.{name[1]}, {top_bit + 1}}}')
    return ports


@dataclass
class Builder:
    folder: Path
    verilator: str
    compiler: str
    coverage: str = ""  # Verilator's options for it, in place of the assertions
    optimize_arithmetic: bool = True  # its tests are long; the others take less than compiling
    rtl: Path = RTL

    @cached_property
    def include(self) -> Path:
        return Path(run(self.verilator, "--getenv", "VERILATOR_ROOT").strip()) / "include"

    def compile(self, *arguments: str | Path) -> None:
        flags = ["-std=c++20", "-fPIC", "-w", "-pipe", f"-DVM_COVERAGE={bool(self.coverage):d}"]
        folders = [self.include, self.include / "vltstd", TESTS / "rig"]
        run(self.compiler, *flags, *(f"-I{folder}" for folder in folders), *arguments)

    def build_runtime(self) -> None:
        """Verilator's library, and its headers precompiled: most of a small model's cost."""
        self.folder.mkdir(parents=True, exist_ok=True)
        parts = ["verilated", "verilated_threads", *(["verilated_cov"] if self.coverage else [])]
        common, runtime = self.folder / "common.h", self.folder / "runtime.cpp"
        headers = [*parts, "verilated_syms"]
        common.write_text("".join(f"#include <{name}.h>\n" for name in headers))
        runtime.write_text("".join(f"#include <{name}.cpp>\n" for name in parts))
        self.compile("-fvisibility=hidden", "-x", "c++-header", common, "-o", f"{common}.gch")
        self.compile("-shared", "-pthread", runtime, "-o", self.folder / "runtime.so")

    def verilate(self, model: Model, into: Path, edited: Path | None = None) -> None:
        sources = {path.name: path for path in [*self.rtl.rglob("*.sv"), *TESTS.rglob("*.sv")]}
        if edited:
            sources[edited.name] = edited
        options = "--cc --prefix Vtop --x-assign unique --x-initial unique --output-split 0"
        # Enum parameters get plain numbers, and older versions do not know that warning.
        warnings = "-Wno-fatal -Wno-lint -Wno-style -Wfuture-ENUMVALUE -Wno-ENUMVALUE"
        probes = self.coverage.split() or ["--assert", *map(str, CHECKS)]
        run(
            self.verilator,
            *f"{options} {warnings} --top-module {model.top}".split(),
            *(f"-G{each}" for each in model.parameters),
            *("--Mdir", into, sources.pop("wf_pkg.sv")),
            *(sources[name] for name in sorted(sources)),
            *probes,
        )

    def build(self, model: Model, into: Path | None = None, edited: Path | None = None) -> None:
        """`edited` stands in for the RTL file of its name. Unchanged C++ is not compiled again."""
        stem = (into or self.folder) / model.name
        library, stamp = Path(f"{stem}.so"), Path(f"{stem}.hash")
        with tempfile.TemporaryDirectory() as scratch:
            generated = Path(scratch)
            self.verilate(model, generated, edited)
            ports = ports_in((generated / "Vtop.h").read_text())
            parts = [TESTS / "rig/model.hpp", *sorted(generated.glob("*.cpp"))]
            entry = Template((TESTS / "tools/model_entry.cpp.in").read_text()).substitute(
                includes="\n".join(f'#include "{part.name}"' for part in parts),
                ports=", ".join(ports),
                port_count=len(ports),
                stem=stem,
            )
            texts = [entry, *(path.read_text() for path in parts + sorted(generated.glob("*.h")))]
            digest = hashlib.sha256("".join([self.compiler, *texts]).encode()).hexdigest()
            if library.exists() and stamp.exists() and stamp.read_text() == digest:
                library.touch()
                return
            (generated / "entry.cpp").write_text(entry)
            self.compile(
                "-O2" if model.is_arithmetic and self.optimize_arithmetic else "-O0",
                *("-fvisibility=hidden", "-include", self.folder / "common.h", "-shared"),
                *(generated / "entry.cpp", self.folder / "runtime.so", "-o", library),
            )
            stamp.write_text(digest)

    def build_all(self, models: list[Model], jobs: int) -> None:
        self.build_runtime()
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(self.build, models))


def argument_parser(description: str, folder: str = "for the output") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--verilator", default="verilator")
    parser.add_argument("--compiler", default="c++")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("folder", type=lambda text: Path(text).resolve(), help=folder)
    return parser


def main() -> None:
    models = {model.name: model for model in read_models()}
    parser = argument_parser(__doc__)
    parser.add_argument("name", nargs="?", choices=["runtime", *models], help="default: all")
    arguments = parser.parse_args()
    builder = Builder(arguments.folder, arguments.verilator, arguments.compiler)
    if arguments.name is None:
        builder.build_all(read_models(), arguments.jobs)
    elif arguments.name == "runtime":
        builder.build_runtime()
    else:
        builder.build(models[arguments.name])


if __name__ == "__main__":
    try:
        main()
    except ToolError as error:
        sys.exit(str(error))
