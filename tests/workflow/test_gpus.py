import os
import re
import subprocess
import sys

import pytest

HOLD = (
    "import logging, sys; from gozero.hardware import claim_gpu; "
    "logging.basicConfig(level='INFO', format='%(message)s', stream=sys.stdout); "
    "print(claim_gpu(int(sys.argv[1])), flush=True); sys.stdin.read()"
)


@pytest.fixture
def job(tmp_path):
    """Start a process that sees these GPUs, and keeps the one that it claims."""
    started = []

    def start(visible, **variables):
        variables |= {"TMPDIR": str(tmp_path), "CUDA_VISIBLE_DEVICES": visible}
        command = [sys.executable, "-c", HOLD, str(visible.count(",") + 1)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, env=os.environ | variables, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def said(process):
    return process.stdout.readline().strip()


def test_jobs_take_a_gpu_each_and_wait_for_one_that_a_killed_job_held(job):
    jobs = {said(process): process for process in [job("4,5,6") for _ in range(3)]}
    assert sorted(jobs) == ["Using GPU 4.", "Using GPU 5.", "Using GPU 6."]
    late = job("6,5")
    assert said(late).startswith("Waiting for a GPU")
    jobs["Using GPU 5."].kill()
    assert (said(late), said(late)) == ("Using GPU 5.", "1")


def test_slurm_jobs_that_each_see_a_gpu_0_do_not_wait(job):
    assert [said(job("0", SLURM_JOB_ID=number)) for number in "12"] == ["Using GPU 0."] * 2


def test_the_profile_asks_a_gpu_for_training_only(run, needs_diamond):
    output = run("gozero", "demo", "--profile", "gpus", "--dry-run", CUDA_VISIBLE_DEVICES="0,1")
    jobs = re.findall(r"rule (\w+):.*?resources: ([^\n]*)", output, re.DOTALL)
    assert [rule for rule, resources in jobs if "gpu=1" in resources] == ["train"] * 3
