"""Calls into a build of libgrn, through its C API and through its command."""

import ctypes
import subprocess
from pathlib import Path

import numpy as np


class Library:
    """One context, on one thread."""

    def __init__(self, build: Path) -> None:
        self.command = build / "tools/grn/grn"
        self.c = ctypes.CDLL(str(build / "tests/bench/libbench_kernels.so"))
        self.c.grn_context_error.restype = ctypes.c_char_p
        self.c.grn_context_cpu.restype = ctypes.c_char_p
        self.c.bench_peak_rate.restype = ctypes.c_double
        self.c.grn_result_network.restype = ctypes.c_void_p
        self.context = ctypes.c_void_p()
        self.context = self.make("grn_context_new")
        self.call("grn_context_set_threads", self.context, 1)

    def call(self, function: str, *arguments: object) -> None:
        if getattr(self.c, function)(*map(_to_c, arguments)) != 0:
            raise RuntimeError(self.c.grn_context_error(self.context).decode())

    def make(self, function: str, *arguments: object) -> ctypes.c_void_p:
        """Call a function whose last argument receives a handle."""
        handle = ctypes.c_void_p()
        self.call(function, *arguments, ctypes.byref(handle))
        return handle

    def part(self, function: str, handle: ctypes.c_void_p) -> ctypes.c_void_p:
        """Call a function that returns a pointer into a handle."""
        getattr(self.c, function).restype = ctypes.c_void_p
        return ctypes.c_void_p(getattr(self.c, function)(handle))

    def run(self, *arguments: object) -> str:
        words = [str(word) for word in (self.command, *arguments, "--quiet")]
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout

    def aupr(self, network: Path, gold: Path) -> float:
        return float(self.run("score", "--all-pairs", "--gold", gold, network).split()[1])


def _to_c(value: object) -> object:
    if isinstance(value, np.ndarray):
        return value.ctypes.data_as(ctypes.c_void_p)
    if isinstance(value, str | Path):
        return str(value).encode()
    return ctypes.c_int64(value) if isinstance(value, int) else value
