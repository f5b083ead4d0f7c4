#!/usr/bin/env python3
"""Synthesizes parts of the RTL with the Yosys on PATH, and prints their area and depth.

A latch, a combinational loop, a flit buffer made of flip-flops or a figure over its limit ends the
run with status 1. Netlists and logs stay in the output folder.
"""

import argparse
import json
import re
import subprocess
import sys
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path

import netlist
import package

FLOWS = {
    "xc7": "synth_xilinx -family xc7 -flatten",
    "ecp5": "synth_ecp5",
    "ice40": "synth_ice40",
}
INTEGER = {"FloatingPoint": 0, "Multipliers": 0}


@dataclass(frozen=True)
class Design:
    top: str
    parameters: dict[str, int] = field(default_factory=dict)
    xc7_limits: dict[str, int] = field(default_factory=dict)


DESIGNS = {
    "router": Design(
        "wf_mesh_router", xc7_limits={"logic_luts": 2868, "flip_flops": 1610, "lut_levels": 14}
    ),
    "integer-collective": Design("wf_collective", INTEGER),
    "collective": Design("wf_collective"),
    "integer-node": Design("wf_node", INTEGER),
    "node": Design("wf_node"),
    "small-node": Design(
        "wf_node", INTEGER | {"Vcs": 2, "VcDepth": 4, "Channels": 2, "ChannelDepth": 4}
    ),
}


def strap_for_mesh() -> list[str]:
    """Ties a node's shape to an 8x8 mesh, and leaves its probes open, as a design would."""
    dimension = package.read_types()["dimension_t"]
    x, y = (dimension.pack(turn=d, top=7 << 3 * d, mask=7 << 3 * d) for d in range(2))
    return [
        "delete -port wf_node/dimension_i wf_node/probe_*",
        f"connect -set dimension_i {2 * dimension.bits}'h{x << dimension.bits | y:x}",
    ]


def synthesize(design: Design, family: str, stem: Path) -> netlist.Module:
    """Leaves STEM.json and STEM.log. Raises ValueError if the design fails a check."""
    files = [*package.sources(), *sorted((package.ROOT / "synth").glob("*.sv"))]
    parameters = "".join(f" -G {name}={value}" for name, value in design.parameters.items())
    stem = stem.resolve()
    stem.parent.mkdir(parents=True, exist_ok=True)
    script = [
        f"read_slang --top {design.top}{parameters} "
        + " ".join(str(path.relative_to(package.ROOT)) for path in files),
        *(strap_for_mesh() if design.top == "wf_node" else []),
        "proc",
        "select -assert-none t:$*latch*",
        FLOWS[family],
        f"select {design.top}",
        f'write_json -selected "{stem}.json"',
    ]
    log = stem.with_suffix(".log")
    command = ["yosys", "-q", "-q", "-l", str(log), "-p", "; ".join(script)]
    if subprocess.run(command, cwd=package.ROOT, check=False).returncode != 0:
        raise ValueError(f"Yosys failed; see {log}")
    modules: dict[str, netlist.Module] = json.loads(Path(f"{stem}.json").read_text())["modules"]
    return modules[design.top]


def check_buffers(log: str) -> None:
    ways = re.findall(
        r"(mapping|using FF mapping for) memory (\S*u_(?:flits|queues)\.\S*data_q)", log
    )
    if not ways:
        raise ValueError("no flit buffer was inferred as a memory")
    for way, name in ways:
        if way != "mapping":
            raise ValueError(f"{name} is made of flip-flops")


def check_limits(figures: netlist.Figures, limits: dict[str, int]) -> None:
    for name, value in asdict(figures).items():
        if value > limits.get(name, value):
            raise ValueError(f"{value} {name.replace('_', ' ')}, and the limit is {limits[name]}")


def add_out_option(parser: argparse.ArgumentParser) -> None:
    default = package.ROOT / "build/synth"
    parser.add_argument("--out", type=Path, default=default, help="default: build/synth")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("designs", nargs="+", choices=DESIGNS, metavar="DESIGN", help="%(choices)s")
    parser.add_argument("--family", choices=["xc7", "ecp5"], default="xc7")
    add_out_option(parser)
    options = parser.parse_args()

    print("| Design | Logic LUTs | RAM LUTs | Flip-flops | Block RAMs | DSPs | LUT levels |")
    print("|---|--:|--:|--:|--:|--:|--:|", flush=True)
    for name in options.designs:
        stem = options.out / f"{name}-{options.family}"
        try:
            figures = netlist.measure(synthesize(DESIGNS[name], options.family, stem))
            cells = " | ".join(f"{value:,}" for value in astuple(figures))
            print(f"| `{name}` | {cells} |", flush=True)
            check_buffers(stem.with_suffix(".log").read_text())
            check_limits(figures, DESIGNS[name].xc7_limits if options.family == "xc7" else {})
        except (OSError, ValueError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
