"""Tensors on disk, as safetensors with JSON facts."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from gozero.errors import InputError
from gozero.files import atomic_file

Groups = dict[str, dict[str, Tensor]]


def save_weights(path: Path, groups: Groups, facts: Any) -> None:
    """Write named groups of tensors, under keys of the form `group/name`."""
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().contiguous()
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    with atomic_file(path) as draft:
        try:
            save_file(tensors, draft, {"gozero": json.dumps(facts)})
        except SafetensorError as error:
            raise OSError(None, str(error), str(path)) from None


def load_weights(path: Path) -> tuple[Groups, Any]:
    groups: Groups = {}
    try:
        with safe_open(path, "pt") as file:
            for key in file.keys():  # noqa: SIM118 - the file is not a mapping
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key)
            return groups, json.loads(file.metadata()["gozero"])
    except SafetensorError as error:
        raise InputError(path, f"the weights are damaged ({error})", "Make them again.") from None
