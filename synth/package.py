"""Reads the structs and enums of rtl/wf_pkg.sv, which has one declaration a line."""

import re
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RTL = ROOT / "rtl"
PACKAGE = RTL / "wf_pkg.sv"


@dataclass
class Member:
    name: str
    comment: str
    value: int = 0  # in an enum
    type_name: str = ""  # in a struct, unless plain bits
    low: int = 0
    bits: int = 0


@dataclass
class Type:
    comment: str
    is_enum: bool
    bits: int = 0
    members: list[Member] = field(default_factory=list)

    def pack(self, **values: int) -> int:
        lows = {member.name: member.low for member in self.members}
        return sum(value << lows[name] for name, value in values.items())

    def unpack(self, word: int) -> dict[str, int]:
        return {m.name: word >> m.low & ((1 << m.bits) - 1) for m in self.members}


def sources() -> list[Path]:
    """Every RTL file, the package first."""
    return [PACKAGE, *sorted(path for path in RTL.rglob("*.sv") if path != PACKAGE)]


def read_types() -> dict[str, Type]:
    constants: dict[str, int] = {}
    types: dict[str, Type] = {}
    current = Type("", is_enum=False)
    above = ""

    def width(top: str | None) -> int:
        name, _, less = (top or "0").partition("-")
        return (int(name) if name.isdigit() else constants[name]) - int(less or 0) + 1

    for line in PACKAGE.read_text().splitlines():
        code, _, comment = (part.strip() for part in line.partition("//"))
        if comment and not code:
            above += " " + comment
            continue
        comment, above = f"{above} {comment}".strip(), ""
        if match := re.fullmatch(r"localparam int (\w+) = (\d+);", code):
            constants[match[1]] = int(match[2])
        elif match := re.fullmatch(r"typedef enum logic \[(.+):0\] \{", code):
            current = Type(comment, is_enum=True, bits=width(match[1]))
        elif code == "typedef struct packed {":
            current = Type(comment, is_enum=False)
        elif match := re.fullmatch(r"\} (\w+);", code):
            types[match[1]] = current
        elif match := re.fullmatch(r"(\w+) = (\d+),?", code):
            current.members.append(Member(match[1], comment, value=int(match[2])))
        elif re.fullmatch(r"|package \w+;|endpackage|/\*.*\*/", code):
            continue
        elif match := re.fullmatch(r"(?:logic(?: \[(.+):0\])?|(\w+)) (\w+);", code):
            bits = types[match[2]].bits if match[2] else width(match[1])
            for earlier in current.members:
                earlier.low += bits
            current.members.append(Member(match[3], comment, type_name=match[2] or "", bits=bits))
            current.bits += bits
        else:
            raise ValueError(f"{PACKAGE}: cannot read '{code}'")
    return types
