"""Setting torch up for speed on the CPU."""

import ctypes
import platform

import torch

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def tune_cpu(threads: int) -> None:
    torch.set_num_threads(threads)
    # Optimiser state decays into denormal numbers, which are many times slower.
    torch.set_flush_denormal(True)
    if platform.libc_ver()[0] == "glibc":
        # Left alone, glibc returns each large tensor to the kernel, and faults it in on every step.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**28)
