"""More proteins than the benchmark has, made from its own by mutation."""

import numpy as np

_RESIDUES = np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY", np.uint8)


def mutated(sequence: str, share: float, random: np.random.Generator) -> str:
    """With about `share` of the residues drawn anew, and one more at the end."""
    residues = np.frombuffer(f"{sequence}X".encode(), np.uint8).copy()
    changed = random.random(len(residues)) < share
    changed[-1] = True
    residues[changed] = random.choice(_RESIDUES, changed.sum())
    return residues.tobytes().decode()
