"""Heddle's C references and the rules of its ports, for cocotb 2. heddle_check.h explains the calls."""

import ctypes
import re
from ctypes import c_char_p, c_int, c_longlong, c_ulonglong, c_void_p
from itertools import count, takewhile
from pathlib import Path

from cocotb.triggers import FallingEdge, RisingEdge

PREFIX = Path(__file__).resolve().parents[3]
_WORD = (1 << 64) - 1

_lib = ctypes.CDLL(str(PREFIX / "lib/libheddle_check.so"))
for _call, _result, _arguments in [
    (_lib.heddle_open, c_void_p, [c_char_p, c_char_p, c_char_p]),
    (_lib.heddle_close, None, [c_void_p]),
    (_lib.heddle_failure, c_char_p, [c_void_p]),
    (_lib.heddle_signal, c_char_p, [c_void_p, c_int]),
    (_lib.heddle_bits, c_int, [c_void_p, c_char_p]),
    (_lib.heddle_put, None, [c_void_p, c_char_p, c_int, c_ulonglong, c_ulonglong]),
    (_lib.heddle_clock, c_int, [c_void_p, c_int]),
    (_lib.heddle_cycles, c_longlong, [c_void_p]),
    (_lib.heddle_decisions, c_longlong, [c_void_p]),
    (_lib.heddle_draw, c_int, [c_void_p, c_int]),
    (_lib.heddle_get, c_ulonglong, [c_void_p, c_char_p, c_int]),
]:
    _call.restype, _call.argtypes = _result, _arguments


class Scoreboard:
    """Holds one scheduler, anywhere in the hierarchy, to a reference and to its port's rules.

    `reference` is a built-in policy, a C file, or "" for the rules alone. `parameters` are the
    design's, such as WARPS=8. `reads` names optional inputs that the design reads and the reference
    does not.
    """

    def __init__(self, dut, port, reference="", reads=(), **parameters):
        self._dut, self._port, self._check = dut, port, None
        settings = [f"{name}={value}" for name, value in parameters.items()]
        settings += [f"+{name}" for name in reads]
        names = self._open(port, reference, settings)
        lacking = [f"-{name}" for name in names if name.endswith("_i") and not hasattr(dut, name)]
        if lacking:
            names = self._open(port, reference, settings + lacking)
        self._signals = []
        for name in names:
            if name.endswith("_i") and not hasattr(dut, name):
                continue
            signal, bits = getattr(dut, name), _lib.heddle_bits(self._check, name.encode())
            if len(signal) != bits:
                raise ValueError(f"{name} has {len(signal)} bits, and at this size the port has {bits}")
            self._signals.append((name.encode(), signal, (bits + 63) // 64))

    def _open(self, port, reference, settings):
        if self._check:
            _lib.heddle_close(self._check)
        self._check = _lib.heddle_open(port.encode(), bytes(Path(reference)) if reference else b"",
                                       " ".join(settings).encode())
        if self.failure:
            raise ValueError(self.failure)
        names = (_lib.heddle_signal(self._check, index).decode() for index in count())
        return list(takewhile(bool, names))

    @property
    def failure(self):
        return _lib.heddle_failure(self._check).decode(errors="replace")

    @property
    def cycles(self):
        return _lib.heddle_cycles(self._check)

    @property
    def decisions(self):
        return _lib.heddle_decisions(self._check)

    async def watch(self):
        """Checks every rising edge, and fails the test at the first that is wrong."""
        while True:
            await RisingEdge(self._dut.clk_i)
            for name, signal, words in self._signals:
                bits = str(signal.value)
                value = int("".join("1" if bit == "1" else "0" for bit in bits), 2)
                unknown = _WORD if bits.strip("01") else 0
                for word in range(words):
                    _lib.heddle_put(self._check, name, word, value >> 64 * word & _WORD, unknown)
            if not _lib.heddle_clock(self._check, str(self._dut.rst_ni.value) != "1"):
                raise AssertionError(self.failure)

    async def drive(self, cycles, seed=1, decisions=None):
        """Drives the reset and legal random inputs at falling edges, beside watch().

        It stops early once that many `decisions` have been checked.
        """
        every = Path(__file__).with_name(f"heddle_{self._port}_signals.svh").read_text()
        for name in re.findall(r"\w+_i\b", every):
            if hasattr(self._dut, name):
                getattr(self._dut, name).value = 0
        for _ in range(cycles):
            if decisions is not None and self.decisions >= decisions:
                break
            await FallingEdge(self._dut.clk_i)
            self._dut.rst_ni.value = not _lib.heddle_draw(self._check, seed)
            for name, signal, words in self._signals:
                if name.endswith(b"_i"):
                    parts = (_lib.heddle_get(self._check, name, word) << 64 * word for word in range(words))
                    signal.value = sum(parts)
        await FallingEdge(self._dut.clk_i)
