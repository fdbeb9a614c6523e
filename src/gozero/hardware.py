"""The cores and the GPU that a job may use. Each job on a machine gets a GPU of its own."""

import fcntl
import functools
import logging
import os
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING

from gozero.errors import UserError

if TYPE_CHECKING:
    import torch

log = logging.getLogger(__name__)


def usable_cores() -> int:
    """Those that a scheduler has allotted, where the system can tell."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def choose_device(name: str) -> "torch.device":
    """`auto` takes a GPU when there is one. A GPU that was asked for, or allotted, must work."""
    import torch

    allotted = os.environ.get("SLURM_JOB_GPUS") or os.environ.get("SLURM_STEP_GPUS")
    if name == "cpu" or (name == "auto" and not allotted and not torch.cuda.is_available()):
        return torch.device("cpu")
    try:
        if count := torch.cuda.device_count():
            torch.cuda.set_device(claim_gpu(count))
        torch.ones(1, device="cuda").item()
    except (AssertionError, RuntimeError) as error:
        raise UserError(
            f"A GPU was asked for, but torch {torch.__version__} cannot use one ({error}). "
            "Install a CUDA build of torch and check the driver, or set training.device to cpu."
        ) from None
    # With its index, since the current device is known only to this thread.
    return torch.device("cuda", torch.cuda.current_device())


@functools.cache
def claim_gpu(count: int) -> int:
    """Wait for one of the `count` visible GPUs that no other gozero process of this user holds.

    Returns its index among them. The claim ends with the process, however that ends.
    """
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    names = visible.split(",")[:count] if visible else [str(index) for index in range(count)]
    # SLURM keeps its jobs apart itself, and may call each job's GPU 0.
    scope = f"gozero-{os.getuid()}-{os.environ.get('SLURM_JOB_ID', 'local')}"
    paths = [Path(tempfile.gettempdir(), f"{scope}-gpu-{Path(name).name}.lock") for name in names]
    locks = [os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600) for path in paths]
    waiting = False
    while True:
        for index, lock in enumerate(locks):
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            log.info("Using GPU %s.", names[index])
            return index
        if not waiting:
            waiting = True
            log.info("Waiting for a GPU: other jobs hold %s.", ", ".join(names))
        time.sleep(0.5)
