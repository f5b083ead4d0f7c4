#!/usr/bin/env python3
"""Writes what follows from the RTL: its file list, its FuseSoC core and docs/rtl-reference.md."""

import argparse
import re
import sys
from pathlib import Path

import package
from package import ROOT, RTL

COMMAND = "synth/describe.py"

# The sections of the reference, and the types that a host or a link sees in each.
SECTIONS = {
    "Registers": ["register_e", "capabilities_t", "rule_write_t"],
    "Messages": ["transfer_t", "placement_t", "packet_head_t"],
    "Collectives": ["operation_t"],
    "Links": ["flit_tag_t", "credit_t", "link_status_t"],
    "Straps, clocks and modes": [
        "straps_t",
        "dimension_t",
        "domains_t",
        "routing_e",
        "switching_e",
    ],
}


def file_list() -> str:
    return "".join(f"{path.relative_to(RTL)}\n" for path in package.sources())


def core() -> str:
    version = re.search(r"project\(wormfold VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert version
    files = "".join(f"      - {path.relative_to(ROOT)}\n" for path in package.sources())
    return f"""CAPI=2:
# Written by {COMMAND}.
name: ::wormfold:{version[1]}
description: Wormhole routers that reduce and broadcast inside the network

filesets:
  rtl:
    file_type: systemVerilogSource
    files:
{files}  example:
    file_type: systemVerilogSource
    files:
      - synth/example/wf_example_host.sv
      - synth/example/wf_example.sv

targets:
  default:
    filesets: [rtl]
  lint:
    description: Lints the example top with Verilator
    filesets: [rtl, example]
    toplevel: wf_example
    flow: lint
    flow_options:
      tool: verilator
      verilator_options: [-Wall]
"""


def table(name: str, type_: package.Type) -> list[str]:
    lines = [f"### {name}", "", f"Width: {type_.bits}. {type_.comment}".strip(), ""]
    if type_.is_enum:
        rows = [(str(m.value), f"`{m.name}`", m.comment) for m in type_.members]
        lines += ["| Value | Name | Note |", "|--:|---|---|"]
    else:
        rows = [
            (
                str(m.low) if m.bits == 1 else f"{m.low + m.bits - 1}:{m.low}",
                f"`{m.name}`" + (f", [{m.type_name}](#{m.type_name})" if m.type_name else ""),
                m.comment,
            )
            for m in type_.members
        ]
        lines += ["| Bits | Field | Note |", "|--:|---|---|"]
    return [*lines, *(f"| {' | '.join(row)} |" for row in rows), ""]


def node_parameters() -> list[str]:
    text = (RTL / "wf_node.sv").read_text()
    found = re.findall(r"^ *parameter \w+ (\w+) = (\w+),? *(?:// (.*))?$", text, re.MULTILINE)
    rows = [f"| `{name}` | {default} | {note} |" for name, default, note in found]
    return ["## Parameters of wf_node", "", "| Name | Default | Note |", "|---|--:|---|", *rows, ""]


def constants(*names: str) -> str:
    text = package.PACKAGE.read_text()
    values = dict(re.findall(r"localparam int (\w+) = (\d+)", text))
    return "Constants: " + ", ".join(f"`{name}` is {values[name]}" for name in names) + "."


def reference() -> str:
    types = package.read_types()
    lines = [
        "# RTL reference",
        "",
        f"`{COMMAND}` writes this page from `rtl/wf_pkg.sv` and `rtl/wf_node.sv`, and a test fails",
        "if it is out of date. [integration.md](integration.md) says how the pieces are used.",
        "",
        *node_parameters(),
    ]

    def describe(name: str) -> None:
        if type_ := types.pop(name, None):
            lines.extend(table(name, type_))
            for member in type_.members:
                describe(member.type_name)

    for title, names in SECTIONS.items():
        lines += [f"## {title}", ""]
        if title == "Registers":
            lines += [constants("PortSelf", "PortNone", "BufferCountBits"), ""]
        for name in names:
            describe(name)
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    check = parser.parse_args().check
    texts: dict[Path, str] = {
        RTL / "wormfold.f": file_list(),
        ROOT / "wormfold.core": core(),
        ROOT / "docs/rtl-reference.md": reference(),
    }
    stale = [path for path, text in texts.items() if not path.exists() or path.read_text() != text]
    for path in stale:
        if check:
            print(f"{path.relative_to(ROOT)} is out of date; run {COMMAND}", file=sys.stderr)
        else:
            path.write_text(texts[path])
    return 1 if check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
