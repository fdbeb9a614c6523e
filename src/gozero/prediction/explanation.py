"""The evidence behind each predicted pair: its weightiest domains and its best homologue."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch

from gozero.features.reference import Evidence
from gozero.models.bags import Bags
from gozero.models.network import Member, arrange

_DOMAINS_NAMED = 2
# In logits. A domain that adds less is not worth naming.
_LEAST_EFFECT = 0.05


def _spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges from each start, of each length, end to end."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


@torch.no_grad()
def weightiest_domains(
    member: Member, evidence: Evidence, protein: np.ndarray, term: np.ndarray
) -> np.ndarray:
    """Pairs × 2: the protein's domains whose loss lowers the term's logit most, or -1."""
    named = np.full((len(protein), _DOMAINS_NAMED), -1, dtype=np.int64)
    domains = evidence.inputs.domains
    counts = np.diff(domains.indptr)
    pairs = np.flatnonzero(counts[protein])
    if not len(pairs) or "domains" not in member.recipe.inputs:
        return named
    # One copy of a protein for each of its domains, with that domain taken out.
    owner = np.repeat(np.arange(len(evidence)), counts)
    bags, numbers = arrange(evidence.inputs, member.recipe.inputs)
    copies = bags[owner]
    copies.data[copies.indices == np.repeat(domains.indices, np.diff(copies.indptr))] = 0
    lacking = member.encoder(Bags.of(copies, torch.device("cpu")), torch.from_numpy(numbers[owner]))
    shifts = member.embed(evidence.inputs)[owner] - lacking
    terms, place = np.unique(term[pairs], return_inverse=True)
    lengths = counts[protein[pairs]]
    copy = _spans(domains.indptr[protein[pairs]], lengths)
    effects = (shifts @ member.vectors[terms].T).numpy()[copy, np.repeat(place, lengths)]
    starts, pair = np.cumsum(lengths) - lengths, np.repeat(pairs, lengths)
    for rank in range(_DOMAINS_NAMED):
        highest = np.repeat(np.maximum.reduceat(effects, starts), lengths)
        best = np.flatnonzero((effects == highest) & (effects >= _LEAST_EFFECT))
        named[pair[best], rank] = domains.indices[copy[best]]
        effects[best] = -np.inf
    return named


def domain_names(named: np.ndarray, entries: pa.Array) -> pa.DictionaryArray:
    """Each row of `weightiest_domains` as InterPro ids joined by '|'."""
    base = len(entries) + 1
    distinct, which = np.unique((named[:, 0] + 1) * base + named[:, 1] + 1, return_inverse=True)
    labels = pa.concat_arrays([pa.array([""]), entries])
    joined = pc.binary_join_element_wise(*map(labels.take, np.divmod(distinct, base)), "|")
    return pa.DictionaryArray.from_arrays(which.astype(np.int32), pc.ascii_rtrim(joined, "|"))


def best_homologues(evidence: Evidence, protein: np.ndarray, term: np.ndarray) -> np.ndarray:
    """For each pair, the row in `evidence.hits` of the best hit that has the term, or -1.

    `term` is numbered within the whole ontology.
    """
    hits, labels = evidence.hits, evidence.lenders.labels
    carried = labels[hits.column("subject")]
    hit = np.repeat(np.arange(carried.shape[0]), np.diff(carried.indptr))
    keys = hits.column("query").astype(np.int64)[hit] * labels.shape[1] + carried.indices
    # Hits come best first, and `unique` points at the first of equal keys.
    distinct, first = np.unique(keys, return_index=True)
    wanted = protein.astype(np.int64) * labels.shape[1] + term
    place = distinct.searchsorted(wanted)
    return np.where(np.append(distinct, -1)[place] == wanted, np.append(hit[first], -1)[place], -1)
