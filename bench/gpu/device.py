"""Runs kernels through the CUDA driver's library, so a machine with a GPU needs nothing but Python."""

from __future__ import annotations

import ctypes
from array import array
from ctypes import byref, c_float, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path

from gpu.kernels import BLOCK_SIZE, SIZE, Launch
from process import Broken

BYTES = c_size_t(SIZE * ctypes.sizeof(c_float))


def open_driver() -> ctypes.CDLL | None:
    """None if there is no driver, or no GPU."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    return driver if driver.cuInit(0) == 0 else None


class Device:
    """The first GPU, with an input and an output buffer. The driver frees them when the process ends."""

    def __init__(self, driver: ctypes.CDLL) -> None:
        self.driver = driver
        device, context, name = c_int(), c_void_p(), ctypes.create_string_buffer(256)
        self.call("cuDeviceGet", byref(device), 0)
        self.call("cuDeviceGetName", name, len(name), device)
        self.name = name.value.decode()
        self.call("cuDevicePrimaryCtxRetain", byref(context), device)
        self.call("cuCtxSetCurrent", context)
        self.input, self.output, self.start, self.end = c_uint64(), c_uint64(), c_void_p(), c_void_p()
        for buffer in (self.input, self.output):
            self.call("cuMemAlloc_v2", byref(buffer), BYTES)
        for event in (self.start, self.end):
            self.call("cuEventCreate", byref(event), 0)

    def call(self, function: str, *arguments: object) -> None:
        if status := getattr(self.driver, function)(*arguments):
            text = ctypes.c_char_p()
            self.driver.cuGetErrorString(status, byref(text))
            raise Broken(f"{function}: {(text.value or b'unknown error').decode()}")

    def set_input(self, numbers: array[float]) -> None:
        self.call("cuMemcpyHtoD_v2", self.input, numbers.tobytes(), BYTES)

    def load(self, code: Path, kernel: str) -> c_void_p:
        """A kernel of a cubin or of PTX."""
        module, function = c_void_p(), c_void_p()
        self.call("cuModuleLoadData", byref(module), code.read_bytes())
        self.call("cuModuleGetFunction", byref(function), module, kernel.encode())
        return function

    def launch(self, function: c_void_p, launch: Launch) -> None:
        values = (self.output, self.input, c_int(launch.n), c_int(launch.mode))
        arguments = (c_void_p * len(values))(*map(ctypes.addressof, values))
        grid, block = (launch.threads // BLOCK_SIZE, 1, 1), (BLOCK_SIZE, 1, 1)
        self.call("cuLaunchKernel", function, *grid, *block, 0, None, arguments, None)

    def result(self, function: c_void_p, launch: Launch) -> array[float]:
        self.call("cuMemsetD8_v2", self.output, 0, BYTES)
        self.launch(function, launch)
        numbers = array("f", bytes(BYTES.value))
        self.call("cuMemcpyDtoH_v2", c_void_p(numbers.buffer_info()[0]), self.output, BYTES)
        return numbers

    def milliseconds(self, function: c_void_p, launch: Launch, repeats: int) -> float:
        """The mean of launches in a row. One that is not timed goes first, so that the GPU never waits."""
        self.launch(function, launch)
        self.call("cuEventRecord", self.start, None)
        for _ in range(repeats):
            self.launch(function, launch)
        self.call("cuEventRecord", self.end, None)
        self.call("cuEventSynchronize", self.end)
        elapsed = c_float()
        self.call("cuEventElapsedTime", byref(elapsed), self.start, self.end)
        return elapsed.value / repeats
