"""One aspect's training problem, as arrays."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from gozero.dataset.labels import term_counts
from gozero.errors import UserError
from gozero.features.inputs import Inputs
from gozero.models.axioms import AxiomTable
from gozero.models.composition import compose
from gozero.models.network import arrange
from gozero.models.recipe import Recipe
from gozero.ontology.terms import Ontology

_FEWEST_PROTEINS_OF_OTHER_TERM = 100


@dataclass(frozen=True)
class Examples:
    """Proteins with their labels over the trained terms.

    `aspect_weights` is proteins × aspects, and zero where a protein has no label in an aspect.
    `counted` marks the cells that the loss looks at. None stands for all of them.
    """

    inputs: Inputs
    labels: sparse.csr_array
    aspect_weights: np.ndarray
    counted: sparse.csr_array | None

    def __len__(self) -> int:
        return len(self.inputs)


@dataclass(frozen=True)
class Task:
    """`trained` lists the aspect's terms that a training protein has. No other term of it is ever
    a negative. It may also list common terms of the other aspects, which teach the encoder and
    the shared tokens what the aspect's own labels cannot. `term_aspects` tells them apart.
    """

    train: Examples
    valid: Examples | None
    trained: np.ndarray
    term_aspects: np.ndarray
    composition: sparse.csr_array
    own_tokens: np.ndarray
    axioms: AxiomTable
    recipe: Recipe

    @classmethod
    def build(
        cls,
        aspect: str,
        ontology: Ontology,
        forms: pd.DataFrame,
        recipe: Recipe,
        train: tuple[Inputs, sparse.csr_array],
        valid: tuple[Inputs, sparse.csr_array] | None,
    ) -> "Task":
        """`train` and `valid` are inputs with closed labels over the whole ontology."""
        counts, own = term_counts(train[1]), ontology.aspects == aspect
        common = (counts >= _FEWEST_PROTEINS_OF_OTHER_TERM) & (recipe.other_aspects > 0)
        trained = np.flatnonzero(np.where(own, counts > 0, common) & ~ontology.graph.roots)
        term_aspects, names = pd.factorize(ontology.aspects[trained])

        def examples(
            split: str, inputs: Inputs, labels: sparse.csr_array, others: float
        ) -> Examples:
            rows = np.flatnonzero(labels[:, trained[own[trained]]].sum(axis=1))
            if not len(rows):
                raise UserError(
                    f"No protein of the {split} split has a usable {aspect.upper()} annotation. "
                    "Give more data, or check the split, labels and data.withhold settings."
                )
            counted = None
            if recipe.conditional:
                counted = _eligible(
                    labels[rows], ontology.graph.parents[trained], recipe.conditional
                )
            has = [labels[rows][:, ontology.slices[name]].sum(axis=1) > 0 for name in names]
            weights = np.column_stack(has) * np.where(names == aspect, 1, others)
            return Examples(
                inputs[rows], labels[rows][:, trained], weights.astype(np.float32), counted
            )

        learned = examples("train", *train, recipe.other_aspects)
        axioms = AxiomTable.build(forms, ontology.ids)
        if recipe.axiom_sample:
            axioms = axioms.about(ontology.slices[aspect])
        composition, own_tokens = compose(ontology, forms, axioms.classes, trained, recipe)
        checked = examples("valid", *valid, 0) if valid else None
        return cls(learned, checked, trained, term_aspects, composition, own_tokens, axioms, recipe)

    @cached_property
    def log_odds(self) -> np.ndarray:
        """Of each class among the training proteins, as if one without any had half of one."""
        odds = np.zeros(len(self.axioms.classes), dtype=np.float32)
        if self.recipe.composed:
            counted, true = self.train.counted, self.train.labels.sum(axis=0)
            cases = len(self.train) if counted is None else counted.sum(axis=0)
            trained = np.log((true + 0.5) / (cases - true + 0.5))
            odds[:] = (
                np.log(0.5 / len(self.train)) if counted is None else np.quantile(trained, 0.1)
            )
            odds[self.trained] = trained
        elif self.recipe.terms == "linear":
            # A plain output layer has nothing to say about a term that it was not trained on.
            odds[:] = -30
            odds[self.trained] = 0
        return odds

    @property
    def steps_per_epoch(self) -> int:
        return -(-len(self.train) // self.recipe.batch_size)

    def fingerprint(self) -> str:
        """A hash of all that the weights depend on, but for the seed."""
        digest = hashlib.sha256(repr(self.recipe).encode())
        arrays, matrices = [self.trained, *self.axioms.by_form], [self.composition]
        for examples in filter(None, (self.train, self.valid)):
            bags, numbers = arrange(examples.inputs, self.recipe.inputs)
            matrices += [bags, examples.labels]
            arrays.append(numbers)
        for array in (*arrays, *(a for m in matrices for a in (m.indptr, m.indices, m.data))):
            digest.update(array.tobytes())
        return digest.hexdigest()


def _eligible(labels: sparse.csr_array, parents: sparse.csr_array, need: str) -> sparse.csr_array:
    """Proteins × terms: where `any` or `all` of a term's parents are true."""
    true_parents = labels @ sparse.csr_array(parents.T, dtype=np.int16)
    needed = np.diff(parents.indptr)[true_parents.indices] if need == "all" else 1
    true_parents.data = true_parents.data >= needed
    true_parents.eliminate_zeros()
    return true_parents
