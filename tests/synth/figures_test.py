"""The measuring of netlists, on ones small enough to count by eye."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "synth"))
import synthesize
from netlist import Figures, Module, measure


def cell(kind: str, output: int, **inputs: int) -> Module:
    return {
        "type": kind,
        "connections": {"O": [output]} | {pin: [net] for pin, net in inputs.items()},
        "port_directions": {"O": "output"} | dict.fromkeys(inputs, "input"),
    }


def measured(*cells: Module) -> Figures:
    return measure({"cells": {str(number): one for number, one in enumerate(cells)}})


class FiguresTest(unittest.TestCase):
    def test_a_flip_flop_ends_a_path_and_a_wide_multiplexer_is_no_level(self) -> None:
        figures = measured(
            cell("FDRE", 1, D=4),
            cell("LUT6", 2, I0=1),
            cell("MUXF7", 3, I0=2, I1=1),
            cell("INV", 4, I=3),
        )
        self.assertEqual(figures, Figures(logic_luts=2, flip_flops=1, lut_levels=2))

    def test_a_path_goes_through_the_read_of_a_ram_but_not_its_write(self) -> None:
        for pin, levels in [("ADDRA", 3), ("DIA", 2)]:
            ram = cell("RAM32M", 2, **{pin: 1})
            figures = measured(cell("LUT2", 1, I0=0), ram, cell("LUT2", 3, I0=2))
            self.assertEqual(figures, Figures(logic_luts=2, ram_luts=4, lut_levels=levels))

    def test_latches_and_loops_are_refused(self) -> None:
        self.assertRaises(ValueError, measured, cell("LDCE", 1, D=0))
        self.assertRaises(ValueError, measured, cell("LUT4", 1, A=2), cell("LUT4", 2, A=1))

    def test_a_limit_may_be_reached_but_not_passed(self) -> None:
        synthesize.check_limits(Figures(lut_levels=14), {"lut_levels": 14})
        with self.assertRaises(ValueError):
            synthesize.check_limits(Figures(lut_levels=15), {"lut_levels": 14})

    def test_every_flit_buffer_must_be_a_ram(self) -> None:
        good = "mapping memory top.a.u_flits.data_q via $__XILINX_LUTRAM_SDP_\n"
        synthesize.check_buffers(good)
        for log in ["", good + "using FF mapping for memory top.b.u_queues.data_q\n"]:
            self.assertRaises(ValueError, synthesize.check_buffers, log)


if __name__ == "__main__":
    unittest.main()
