import errno
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gozero.files import atomic_file, atomic_folder, write_text

# Replaces a folder, and is killed just before the given rename of a path that exists.
KILLED = """
import os, signal, sys
from pathlib import Path
from gozero.files import atomic_folder

def watch(event, arguments, renames=[]):
    if event == "os.rename" and os.path.exists(arguments[0]):
        renames.append(arguments)
        if len(renames) == int(sys.argv[2]):
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
with atomic_folder(Path(sys.argv[1])) as draft:
    (draft / "weights").write_text("new")
"""


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


@pytest.fixture
def model(tmp_path):
    write_text(tmp_path / "model/weights", "old")
    return tmp_path / "model"


def test_a_failed_write_keeps_the_old_file_and_names_it(model):
    with pytest.raises(OSError) as caught, atomic_file(model / "weights") as draft:
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "full")
    assert caught.value.filename == str(model / "weights")
    assert contents(model) == {"weights": "old"}


def test_an_error_about_another_file_keeps_its_name(model):
    with pytest.raises(OSError) as caught, atomic_file(model / "weights"):
        (model / "absent").read_text()
    assert caught.value.filename == str(model / "absent")


def test_abandoned_drafts_are_removed_and_live_ones_kept(tmp_path):
    path = tmp_path / "table[1].tsv"
    write_text(tmp_path / f".{path.name}.draft-0123abcd" / path.name, "abandoned")
    with atomic_file(path) as draft:
        draft.write_text("slow writer")
        write_text(path, "quick writer")
    assert contents(tmp_path) == {path.name: "slow writer"}


def test_a_folder_may_be_replaced_by_an_empty_one(model):
    with atomic_folder(model):
        pass
    assert list(model.parent.rglob("*")) == [model]


def test_a_failed_swap_keeps_the_old_folder(model, monkeypatch):
    rename = Path.rename

    def refuse_drafts(source, target):
        if ".draft-" in source.parent.name:
            raise OSError(errno.ENOSPC, "full")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", refuse_drafts)
    with pytest.raises(OSError), atomic_folder(model) as draft:
        (draft / "weights").write_text("new")
    assert contents(model.parent) == {"model/weights": "old"}


@pytest.mark.parametrize("rename", ["1", "2"])
def test_the_old_folder_outlives_a_kill_and_a_failed_retry(model, rename):
    killed = subprocess.run([sys.executable, "-c", KILLED, model, rename])
    assert killed.returncode == -signal.SIGKILL
    # As Snakemake does before a job.
    model.mkdir(exist_ok=True)
    with pytest.raises(ValueError), atomic_folder(model):
        raise ValueError
    assert contents(model.parent) == {"model/weights": "old"}
