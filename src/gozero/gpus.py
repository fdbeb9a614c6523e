"""Giving each job on a machine a GPU of its own."""

import fcntl
import functools
import logging
import os
import tempfile
import time
from pathlib import Path

log = logging.getLogger(__name__)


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
