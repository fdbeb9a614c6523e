"""What each class's vector is made of.

A class's ball is a weighted sum of learned tokens. In the published model each class has one token
of its own. In the composed model it also takes the tokens of its ancestors and of its words, so a
term with no training protein is still placed by those.
"""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from gozero.features.inputs import unit_rows
from gozero.formats.ragged import to_matrix
from gozero.models.recipe import Recipe
from gozero.ontology.graph import incidence
from gozero.ontology.terms import Ontology

# Cutting words short joins most of their forms: mitochondrion and mitochondrial.
_STEM_LENGTH = 8
_NEAR_WEIGHT = 0.5


def compose(
    ontology: Ontology, forms: pd.DataFrame, classes: pd.Index, trained: np.ndarray, recipe: Recipe
) -> tuple[sparse.csr_array, np.ndarray]:
    """Classes × tokens weights, and each class's own token, or -1 when it has none.

    `classes` starts with the ontology's terms. `trained` lists those with training proteins.
    """
    if not recipe.composed:
        owners = trained if recipe.terms == "linear" else np.arange(len(classes))
        own = incidence(owners, np.arange(len(owners)), (len(classes), len(owners)))
        return own.astype(np.float32), np.full(len(classes), -1)
    itself = sparse.eye_array(len(ontology), dtype=np.float32, format="csr")
    closure = ontology.graph.ancestors
    specificity = _specificity(closure, trained)
    related = itself + unit_rows((closure > itself) @ specificity)
    related += _NEAR_WEIGHT * unit_rows(ontology.graph.parents)
    blocks = [related]
    if recipe.names:
        blocks.append(_words(ontology, trained))
    weights = sparse.hstack(blocks, format="csr", dtype=np.float32)
    # A token that no trained term has would never be trained.
    users = np.bincount(weights[trained].indices, minlength=weights.shape[1])
    kept = np.flatnonzero(users > 0)
    own = pd.Index(kept).get_indexer(np.arange(len(classes)))
    own[len(ontology) :] = -1
    weights = weights[:, kept]
    helpers = _helper_parts(forms, classes, len(ontology)) @ weights
    return sparse.vstack([weights, helpers], format="csr"), own


def _specificity(tokens: sparse.csr_array, trained: np.ndarray) -> sparse.dia_array:
    """Inverse document frequency: a token that most terms have tells little about any."""
    users = np.bincount(tokens[trained].indices, minlength=tokens.shape[1])
    weights = np.log((len(trained) + 1) / (users + 1))
    return sparse.diags_array(weights.astype(np.float32))


def _words(ontology: Ontology, trained: np.ndarray) -> sparse.csr_array:
    names, definitions = (_stems(ontology.live[text]) for text in ("name", "definition"))
    vocabulary = pc.unique(pa.concat_arrays([names.flatten(), definitions.flatten()])).sort()
    in_name, in_definition = to_matrix(names, vocabulary), to_matrix(definitions, vocabulary)
    specificity = _specificity(in_name + in_definition, trained)
    return unit_rows(in_name @ specificity) + unit_rows(in_definition @ specificity)


def _stems(texts: pa.ChunkedArray) -> pa.ListArray:
    spaced = pc.replace_substring_regex(pc.utf8_lower(texts.combine_chunks()), r"s?\W+|s$", " ")
    words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(spaced))
    stems = pc.utf8_slice_codeunits(words.flatten(), 0, _STEM_LENGTH)
    return pa.ListArray.from_arrays(words.offsets, stems)


def _helper_parts(forms: pd.DataFrame, classes: pd.Index, term_count: int) -> sparse.csr_array:
    """Helpers × terms: a helper is made of the terms that it is defined by or helps to define."""
    sides = [classes.get_indexer(forms[side]) for side in ("left", "left2", "right")]
    helper, term = np.concatenate([sides[2], sides[0]]), np.concatenate([sides[0], sides[2]])
    linked = (helper >= term_count) & (term >= 0) & (term < term_count)
    shape = (len(classes) - term_count, term_count)
    parts = incidence(helper[linked] - term_count, term[linked], shape)
    # One that helps to define hundreds of terms would cost as much as all of them.
    rank = np.arange(parts.nnz) - np.repeat(parts.indptr[:-1], np.diff(parts.indptr))
    parts.data[rank >= 2] = False
    parts.eliminate_zeros()
    return unit_rows(parts) / np.float32(np.sqrt(2))
