"""Choosing where and how torch runs."""

import ctypes
import os
import platform

import torch

from gozero.errors import UserError

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def choose_device(name: str) -> torch.device:
    """`auto` takes a GPU when there is one. A GPU that was asked for must work."""
    given_by_scheduler = bool(os.environ.get("SLURM_JOB_GPUS") or os.environ.get("SLURM_STEP_GPUS"))
    if name == "cpu" or (
        name == "auto" and not given_by_scheduler and not torch.cuda.is_available()
    ):
        return torch.device("cpu")
    try:
        torch.ones(1, device="cuda").item()
    except (AssertionError, RuntimeError) as error:
        raise UserError(
            f"A GPU was asked for, but torch {torch.__version__} cannot use one ({error}). "
            "Install a CUDA build of torch and check the driver, or set training.device to cpu."
        ) from None
    return torch.device("cuda")


def tune_cpu(threads: int) -> None:
    torch.set_num_threads(threads)
    # Optimiser state decays into denormal numbers, which are many times slower.
    torch.set_flush_denormal(True)
    if platform.libc_ver()[0] == "glibc":
        # Left alone, glibc returns each large tensor to the kernel, and faults it in on every step.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**28)
