"""Hiding terms from everything that is fitted, for zero-shot trials."""

import numpy as np

from gozero.errors import UserError
from gozero.ontology.terms import Ontology

PAPER_TERMS = [
    *("GO:0001227", "GO:0001228", "GO:0003735", "GO:0004867", "GO:0005096"),
    *("GO:0000381", "GO:0032729", "GO:0032755", "GO:0032760", "GO:0046330", "GO:0051897"),
    *("GO:0120162", "GO:0005762", "GO:0022625", "GO:0042788", "GO:1904813"),
]
RARE_BELOW = 10


def withheld_terms(withhold: str | list[str], ontology: Ontology, counts: np.ndarray) -> np.ndarray:
    """Boolean by term: those that `data.withhold` names. `counts` is of training proteins."""
    if withhold == "rare":
        return (counts > 0) & (counts < RARE_BELOW)
    names = PAPER_TERMS if withhold == "paper" else [name.upper() for name in withhold]
    indices = ontology.resolve(names)
    for name, index in zip(names, indices, strict=True):
        if index < 0 or ontology.graph.roots[index]:
            raise UserError(
                f"config: data.withhold: {name} is not a live term below a root "
                f"in GO {ontology.release}. Correct or remove it."
            )
    return np.isin(np.arange(len(ontology)), indices)
