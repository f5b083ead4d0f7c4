#!/usr/bin/env python3
"""Places and routes a small router on an iCE40 HX8K, and prints its size and clock rate."""

import argparse
import json
import subprocess
import sys

import synthesize


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the placer")
    synthesize.add_out_option(parser)
    options = parser.parse_args()
    stem = options.out / "timed-router-ice40"
    report = options.out / "timed-router-report.json"
    try:
        synthesize.synthesize(synthesize.Design("wf_timed_router"), "ice40", stem)
        subprocess.run(
            [
                *("nextpnr-ice40", "--hx8k", "--package", "ct256", "--quiet"),
                *("--json", f"{stem}.json", "--log", f"{stem}-placed.log"),
                *("--seed", str(options.seed), "--report", str(report)),
            ],
            check=True,
        )
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        return 1
    result = json.loads(report.read_text())
    cells = result["utilization"]["ICESTORM_LC"]
    (clock,) = result["fmax"].values()
    print(f"{cells['used']:,} of {cells['available']:,} logic cells, {clock['achieved']:.1f} MHz")
    return 0


if __name__ == "__main__":
    sys.exit(main())
