"""Cheap features of a sequence, chosen for what they say about where a protein goes."""

from collections.abc import Sequence

import numpy as np

_RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
_OTHER = len(_RESIDUES)
_CODES = np.full(256, _OTHER, dtype=np.uint8)
_CODES[list(_RESIDUES.encode())] = range(_OTHER)
# Kyte and Doolittle, J. Mol. Biol. 157, 1982.
_HYDROPATHY = [1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8]
_HYDROPATHY += [1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2, -0.9, -1.3]
# Signal and transit peptides lie at the start; anchors and retention signals at the end.
_REGIONS = ((1, 3), (3, 10), (10, 25), (25, 50), (50, 100), (-30, -4), (-4, -1), (-1, 0))
_GROUPS = ("KR", "DE", "ST", "P", "QN", "G", "C", "AE", "EKQL", "FWY")
_WINDOWS = (
    (np.array(_HYDROPATHY) / 4.5, 19, 0.35),
    (np.array(_HYDROPATHY) / 4.5, 9, 0.55),
    (np.isin(list(_RESIDUES), list("KR")), 7, 0.7),
    (np.isin(list(_RESIDUES), list("PESQKG")), 31, 0.65),
    *((np.isin(list(_RESIDUES), list(group)), 25, 0.5) for group in _GROUPS),
)
_PROTEINS_AT_ONCE = 256


def sequence_features(sequences: Sequence[str]) -> np.ndarray:
    """Proteins × features: length, composition overall and at the ends, and the richest windows."""
    starts = range(0, len(sequences), _PROTEINS_AT_ONCE)
    return np.vstack([_features(sequences[i : i + _PROTEINS_AT_ONCE]) for i in starts])


def _features(sequences: Sequence[str]) -> np.ndarray:
    lengths = np.array([len(sequence) for sequence in sequences])
    codes = _CODES[np.frombuffer("".join(sequences).encode(), np.uint8)]
    owner = np.repeat(np.arange(len(lengths)), lengths)
    starts = np.cumsum(lengths) - lengths
    from_start = np.arange(len(codes)) - starts[owner]
    from_end = from_start - lengths[owner]

    def composition(inside: np.ndarray | slice) -> np.ndarray:
        cells = owner[inside] * (_OTHER + 1) + codes[inside]
        counts = np.bincount(cells, minlength=len(lengths) * (_OTHER + 1)).reshape(len(lengths), -1)
        return np.sqrt(counts[:, :_OTHER] / counts.sum(axis=1, keepdims=True).clip(1))

    columns = [np.log(lengths), composition(slice(None))]
    for first, last in _REGIONS:
        position = from_end if first < 0 else from_start
        columns.append(composition(np.flatnonzero((position >= first) & (position < last))))
    early = from_start < 35
    for scale, width, high in _WINDOWS:
        # Whole numbers keep a protein's sums exact, wherever it stands among the others.
        steps = np.append(np.round(scale * 100), 0).astype(np.int32)
        sums = np.concatenate([[0], steps[codes], np.zeros(width, np.int32)]).cumsum()
        windows = (sums[width : width + len(codes)] - sums[: len(codes)]) * (from_end <= -width)
        columns += [
            np.maximum.reduceat(windows, starts) / (100 * width),
            np.maximum.reduceat(windows * early, starts) / (100 * width),
            np.log1p(np.add.reduceat(windows >= high * 100 * width, starts, dtype=np.int32)),
        ]
    return np.column_stack(columns).astype(np.float32)
