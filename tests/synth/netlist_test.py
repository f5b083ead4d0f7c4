#!/usr/bin/env python3
"""Simulates a node's Xilinx netlist, and compares its outputs with the RTL's in every cycle.

The pins of one inner node are recorded while `wormfold` runs traffic and collectives on an 8x8
mesh. Icarus Verilog then plays the inputs into the netlist, on Yosys's models of the Xilinx cells,
with random contents in every flip-flop and RAM at power-up.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "synth"))
import package
import synthesize

Pins = dict[str, int]
Widths = dict[str, int]

NODE = 27
LINKS = 4
TYPES = package.read_types()
OFFLOAD = "--algorithm offload --host-startup 0 --count 40"
RUNS = [
    "traffic --load 0.4 --warmup 20 --cycles 100",
    f"collective allreduce {OFFLOAD} --dtype i16 --op sum --background 0.1",
    f"collective reduce {OFFLOAD} --dtype i64 --op max --root {NODE}",
    f"collective exscan {OFFLOAD} --dtype u8 --op bxor --nodes 26,27,35,28",
]
FLOAT_RUNS = [
    f"collective allreduce {OFFLOAD} --dtype {dtype} --op {op}"
    for dtype, op in [("f64", "sum"), ("f16", "sum"), ("f32", "prod"), ("i32", "prod")]
]
OPTIONS = {
    "Vcs": "--vcs={}",
    "VcDepth": "--vc-depth={}",
    "Channels": "--channels={}",
    "ChannelDepth": "--channel-depth={}",
    "FloatingPoint": "--no-floating-point",
    "Multipliers": "--no-multipliers",
}
# Outputs that mean something only beside another.
VALID_WITH = {
    "rvalid_o": ["rdata_o"],
    "receive_tvalid_o": ["receive_tdata_o", "receive_tuser_o"],
    "result_tvalid_o": ["result_tdata_o", "result_tid_o", "result_tlast_o"],
}


def run(command: list[str], folder: Path, **variables: str) -> str:
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | variables,
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout


def parse(output: str, ports: Widths) -> list[Pins]:
    """An unknown value is read as -1."""
    lines = re.findall(r"pins (.*)", output)
    values = (
        [int(w, 16) if re.fullmatch("[0-9a-f]+", w) else -1 for w in x.split()] for x in lines
    )
    return [dict(zip(ports, line, strict=True)) for line in values]


def display(signals: list[str]) -> str:
    return f'$display("pins{" %h" * len(signals)}", {", ".join(signals)});'


def record(wormfold: Path, design: synthesize.Design, ports: Widths, folder: Path) -> list[Pins]:
    node = shutil.copytree(package.RTL, folder / "rtl") / "wf_node.sv"
    text = node.read_text()
    signals = [
        "{" + ", ".join(f"{name}[{link}]" for link in range(LINKS)) + "}"
        if re.search(rf"\b{name} *\[Links\]", text)
        else name
        for name in ports
    ]
    recorder = f"""wire any_clock = |clk_i;
        always @(posedge any_clock) if (straps_i.node == {NODE}) {display(signals)}
        endmodule"""
    node.write_text(text.replace("endmodule", recorder))

    network = [OPTIONS[name].format(value) for name, value in design.parameters.items()]
    runs = RUNS + (FLOAT_RUNS if design.parameters.get("FloatingPoint", 1) else [])
    output = "".join(
        run(
            [str(wormfold), *arguments.split(), "--topology=mesh:8x8", *network],
            folder,
            WORMFOLD_RTL=str(node.parent),
            WORMFOLD_CACHE=str(folder / "models"),
        )
        for arguments in runs
    )
    return parse(output, ports)


def replay(
    netlist: Path, inputs: Widths, outputs: Widths, cycles: list[Pins], folder: Path
) -> list[Pins]:
    """Every clock runs in every cycle, so this also shows that gating is optional."""
    script = (
        f'read_json "{netlist}"; setundef -random 1 -params; splitnets;'
        " write_verilog -noattr node.v; write_file cells.v +/xilinx/cells_sim.v"
    )
    run(["yosys", "-q", "-p", script], folder)

    driven = [name for name in inputs if name != "clk_i"]
    lines = (" ".join(f"{pins[name]:x}" for name in driven) + "\n" for pins in cycles)
    (folder / "inputs.txt").write_text("".join(lines))
    (folder / "bench.v").write_text(f"""module bench;
        {"".join(f"reg [{bits - 1}:0] {name};" for name, bits in inputs.items())}
        {"".join(f"wire [{bits - 1}:0] {name};" for name, bits in outputs.items())}
        wf_node node ({", ".join(f".{name}({name})" for name in inputs | outputs)});
        integer file;
        initial begin
          file = $fopen("inputs.txt", "r");
          clk_i = 0;
          while ($fscanf(file, "{" %h" * len(driven)}", {", ".join(driven)}) == {len(driven)}) begin
            #1 {display(list(outputs))}
            clk_i = -1;
            #1 clk_i = 0;
          end
        end
      endmodule""")
    run(
        ["iverilog", "-g2012", "-s", "bench", "-o", "bench", "bench.v", "node.v", "cells.v"], folder
    )
    return parse(run(["vvp", "-n", "bench"], folder), outputs)


def meaningful(pins: Pins, outputs: Widths) -> Pins:
    """The outputs that a neighbor or host may look at, with the links taken apart."""
    seen = {name: pins[name] for name in outputs}
    for valid, names in VALID_WITH.items():
        for name in names:
            seen[name] = seen[name] if seen[valid] else 0

    def by_link(name: str) -> list[int]:
        bits, word = outputs[name] // LINKS, seen.pop(name)
        return [word >> bits * (LINKS - 1 - link) & ((1 << bits) - 1) for link in range(LINKS)]

    links = zip(
        by_link("link_tag_o"), by_link("link_data_o"), by_link("link_credit_o"), strict=True
    )
    for link, (tag, data, credit) in enumerate(links):
        fields = TYPES["flit_tag_t"].unpack(tag) | TYPES["credit_t"].unpack(credit)
        fields["data"] = data if fields["packet"] or fields["collective"] else 0
        seen |= {f"link {link} {name}": value for name, value in fields.items()}
    return seen


def compare(recorded: list[Pins], replayed: list[Pins], outputs: Widths) -> None:
    beats: Counter[str] = Counter()
    for cycle, (rtl, netlist) in enumerate(zip(recorded, replayed, strict=True)):
        if rtl["rst_i"]:
            continue
        expected, found = meaningful(rtl, outputs), meaningful(netlist, outputs)
        for name, value in expected.items():
            if found[name] != value:
                sys.exit(f"cycle {cycle}: {name} is {found[name]:#x}, and in the RTL {value:#x}")
            beats[name.split()[-1]] += value != 0
    kinds = ["packet", "collective", "receive_tvalid_o", "result_tvalid_o", "bvalid_o"]
    print(f"{len(recorded)} cycles agree:", ", ".join(f"{beats[k]} x {k}" for k in kinds))
    if not all(beats[kind] for kind in kinds):
        sys.exit("part of the node was never used")


def main() -> None:
    nodes = [name for name, design in synthesize.DESIGNS.items() if design.top == "wf_node"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wormfold", type=Path)
    parser.add_argument("design", choices=nodes)
    parser.add_argument(
        "netlist", type=Path, help="the design's xc7 JSON, from synth/synthesize.py"
    )
    options = parser.parse_args()

    ports = json.loads(options.netlist.read_text())["modules"]["wf_node"]["ports"]
    inputs, outputs = (
        {name: len(port["bits"]) for name, port in ports.items() if port["direction"] == direction}
        for direction in ("input", "output")
    )
    design = synthesize.DESIGNS[options.design]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        recorded = record(options.wormfold.resolve(), design, inputs | outputs, folder)
        replayed = replay(options.netlist.resolve(), inputs, outputs, recorded, folder)
    compare(recorded, replayed, outputs)


if __name__ == "__main__":
    main()
