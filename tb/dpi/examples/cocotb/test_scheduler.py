"""A cocotb test of a scheduler against Heddle's C reference, in Icarus.

    python test_scheduler.py                 the built-in gto
    python test_scheduler.py mine.v          a file from `heddle new`, against mine.c
    python test_scheduler.py mine.v block    the same, for a dispatcher

It needs cocotb 2, and `heddle` on PATH. A test of your own keeps watch(), and replaces drive().
"""

import os
import shutil
import sys
from pathlib import Path

SHARE = Path(shutil.which("heddle")).resolve().parents[1] / "share/heddle"
sys.path.append(str(SHARE / "dpi"))

import cocotb
from cocotb.clock import Clock
from cocotb_tools.runner import get_results, get_runner
from heddle_cocotb import Scoreboard

TOPS = {"warp": "warp_scheduler", "block": "block_dispatcher"}
SIZES = {
    "warp": dict(WARPS=12, BLOCKS=3, SLOTS=2),
    "block": dict(SMS=3, SM_BLOCKS=4, SM_WARPS=48, SM_REGISTERS=32768, SM_SHARED=49152),
}


@cocotb.test()
async def it_agrees_with_its_reference(dut):
    port = os.environ["PORT"]
    scoreboard = Scoreboard(dut, port, os.environ["REFERENCE"], **SIZES[port])
    Clock(dut.clk_i, 10, "ns").start(start_high=False)
    cocotb.start_soon(scoreboard.watch())
    await scoreboard.drive(cycles=50_000, decisions=500)
    assert scoreboard.decisions >= 500
    cocotb.log.info(f"{scoreboard.decisions} decisions agreed in {scoreboard.cycles} cycles")


def main(file=None, port="warp"):
    verilog = Path(file).resolve() if file else SHARE / "rtl/warp/policies/warp_gto.v"
    top = TOPS[port] if file else "warp_gto"
    library = [verilog.parent] + [path for path in (SHARE / "rtl").rglob("*") if path.is_dir()]
    runner = get_runner("icarus")
    runner.build(sources=[verilog], hdl_toplevel=top, parameters=SIZES[port], includes=library,
                 build_args=[f"-y{folder}" for folder in library], timescale=("1ns", "1ps"), always=True)
    reference = str(verilog.with_suffix(".c")) if file else "gto"
    results = runner.test(test_module=Path(__file__).stem, hdl_toplevel=top,
                          extra_env={"PORT": port, "REFERENCE": reference})
    tests, failures = get_results(results)
    return int(failures > 0 or tests == 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
