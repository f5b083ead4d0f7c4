"""The area and logic depth of a flat Xilinx 7-series or ECP5 netlist, in Yosys's JSON."""

import re
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

Module = dict[str, Any]


class Kind(NamedTuple):
    """What one cell adds to a resource, and which inputs reach its outputs within a cycle."""

    resource: str = ""
    amount: int = 0
    levels: int = 0
    through: str = ".*"


KINDS = {
    "LUT[1-6]|INV": Kind("logic_luts", 1, 1),
    "CCU2C": Kind("logic_luts", 2),
    "RAM(32|64)M": Kind("ram_luts", 4, 1, "ADDR[A-D]"),
    "RAM(32|64)X1S": Kind("ram_luts", 1, 1, r"A\d"),
    "RAM(32|64)X1D|RAM128X1S": Kind("ram_luts", 2, 1, r"(DPR)?A\d"),
    "RAM128X1D|RAM256X1S": Kind("ram_luts", 4, 1, "(DPR)?A"),
    "SRL16E|SRLC32E": Kind("ram_luts", 1, 1, r"A\d?"),
    "TRELLIS_DPR16X4": Kind("ram_luts", 6, 1, "RAD"),
    "FD[RSCP]E|TRELLIS_FF": Kind("flip_flops", 1, through=""),
    "RAMB(18|36)E1|DP16KD": Kind("block_rams", 1, through=""),
    "DSP48E1|MULT18X18D": Kind("dsps", 1),
    "MUXF[78]|CARRY4|PFUMX|L6MUX21|IBUF|OBUF|BUFG|.scopeinfo": Kind(),
}


@dataclass
class Figures:
    logic_luts: int = 0
    ram_luts: int = 0
    flip_flops: int = 0
    block_rams: int = 0
    dsps: int = 0
    lut_levels: int = 0  # LUTs and reads of LUT RAM on the path that has most


@cache
def kind_of(cell_type: str) -> Kind:
    for pattern, kind in KINDS.items():
        if re.fullmatch(pattern, cell_type):
            return kind
    raise ValueError(f"the netlist holds a {cell_type}, which has no place in the figures")


def bits(cell: dict[str, Any], direction: str, pins: str = ".*") -> list[int]:
    return [
        bit
        for pin, nets in cell["connections"].items()
        if cell["port_directions"][pin] == direction and re.fullmatch(pins, pin)
        for bit in nets
    ]


def feeders(module: Module) -> dict[str, set[str]]:
    """For each cell, the cells that can change its outputs before the next clock edge."""
    cells = module["cells"]
    driver = {bit: name for name, cell in cells.items() for bit in bits(cell, "output")}
    return {
        name: {driver[b] for b in bits(cell, "input", kind_of(cell["type"]).through) if b in driver}
        for name, cell in cells.items()
    }


def measure(module: Module) -> Figures:
    """Raises ValueError for an unknown cell, such as a latch, and for a combinational loop."""
    figures = Figures()
    graph = feeders(module)
    depth: dict[str, int] = {}
    for name in TopologicalSorter(graph).static_order():
        kind = kind_of(module["cells"][name]["type"])
        if kind.resource:
            setattr(figures, kind.resource, getattr(figures, kind.resource) + kind.amount)
        depth[name] = kind.levels + max((depth[feeder] for feeder in graph[name]), default=0)
    figures.lut_levels = max(depth.values(), default=0)
    return figures
