"""Embedding new proteins as a model's training proteins were."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gozero.features.embeddings import embed
from gozero.features.language_model import LanguageModel
from gozero.features.stored_embeddings import read_for

Embedder = Callable[[pd.DataFrame], np.ndarray | None]


def embedder(needed: dict[str, Any] | None, given: Path | None) -> Embedder:
    """From a table of `protein`, `md5` and `sequence` to its vectors, if the model needs any."""
    if not needed:
        return lambda proteins: None
    if given:
        return lambda proteins: read_for(given, proteins["protein"], proteins["md5"], needed)
    model = LanguageModel(needed["model"])
    return lambda proteins: embed(proteins["sequence"], model, needed["pooling"])
