"""The demo on a real SLURM of one node, on loopback, whose three GPUs are placeholders."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

CLIENTS = ("sbatch", "scancel", "scontrol", "sinfo", "squeue", "srun")
CONFIG = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog={folder}/prolog
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=1800
GresTypes=gpu
NodeName={host} NodeAddr=127.0.0.1 CPUs=10 RealMemory=64000 Gres=gpu:3
PartitionName=unused Nodes=ALL Default=YES
PartitionName=plain Nodes=ALL
PartitionName=with-gpus Nodes=ALL
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def write_script(path, line):
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "SLURM did not start"
        time.sleep(0.2)


@pytest.fixture
def slurm():
    """The cluster's folder. Its bin/ holds the client commands."""
    if os.geteuid() or not all(map(shutil.which, ("munged", "slurmctld", "slurmd", *CLIENTS))):
        pytest.skip("needs root, SLURM and munge")
    with ExitStack() as stack:
        # A socket's path must be short, which pytest's folders are not.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        host, config = socket.gethostname().partition(".")[0], folder / "slurm.conf"
        config.write_text(CONFIG.format(host=host, ports=[free_port(), free_port()], folder=folder))
        (folder / "gres.conf").write_text(f"Name=gpu File={folder}/gpu[0-2]\n")
        # SLURM hands out only what is a device, of any kind.
        for index, device in enumerate(("null", "zero", "full")):
            (folder / f"gpu{index}").symlink_to(f"/dev/{device}")
        write_script(
            folder / "prolog", f'echo "$CUDA_VISIBLE_DEVICES" > {folder}/$SLURM_JOB_ID.gpu'
        )
        (folder / "bin").mkdir()
        # The executor drops SLURM_CONF before its inner srun.
        for name in CLIENTS:
            line = f'SLURM_CONF={config} exec {shutil.which(name)} "$@"'
            write_script(folder / "bin" / name, line)
        # There is no accounting database.
        for name in ("sacct", "sacctmgr", "sshare"):
            write_script(folder / "bin" / name, "exit 1")

        def start(*command):
            daemon = subprocess.Popen(command, env=os.environ | {"SLURM_CONF": str(config)})
            stack.callback(daemon.wait, 60)
            stack.callback(daemon.terminate)

        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        wait_for((folder / "munge.socket").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        state = [folder / "bin/sinfo", "--noheader", "--format=%T"]
        wait_for(lambda: subprocess.run(state, capture_output=True).stdout.strip() == b"idle")
        stack.callback(subprocess.run, [folder / "bin/scancel", "--user=root"])
        yield folder


@pytest.mark.slow
def test_three_training_jobs_overlap_on_a_gpu_each(
    run, slurm, tiny, tmp_path, needs_diamond, check_complete
):
    run(
        *("gozero", "demo", "--profile", "slurm", "--configfile", tiny, "--retries", 0),
        *("--config", "training={device: cpu}", "--max-threads", 2),
        *("--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", 2),
        *("--seconds-between-status-checks", 2),
        PATH=f"{slurm / 'bin'}:{os.environ['PATH']}",
        GOZERO_PARTITION="plain",
        GOZERO_GPU_PARTITION="with-gpus",
    )
    check_complete(tmp_path / "gozero-demo")

    listing = run(slurm / "bin/scontrol", "--oneliner", "show", "jobs").splitlines()
    jobs = [dict(re.findall(r"(\w+)=(\S*)", line)) for line in listing]
    training = [job for job in jobs if job["Comment"].startswith("rule_train")]
    assert {(job["Partition"], job["NumCPUs"]) for job in training} == {("with-gpus", "2")}
    assert {job["Partition"] for job in jobs if job not in training} == {"plain"}
    assert max(job["StartTime"] for job in training) < min(job["EndTime"] for job in training)
    devices = [(slurm / f"{job['JobId']}.gpu").read_text().strip() for job in training]
    assert sorted(devices) == ["0", "1", "2"]


def test_the_profile_passes_the_account_and_asks_no_gpu_unbidden(run, needs_diamond):
    pytest.importorskip("snakemake_executor_plugin_slurm")
    output = run("gozero", "demo", "--profile", "slurm", "--dry-run", GOZERO_ACCOUNT="0123")
    training = re.search(r"rule train:.*?resources: [^\n]*", output, re.DOTALL)[0]
    assert "slurm_account=0123" in training
    assert "gpu=1" not in training
