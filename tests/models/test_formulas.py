"""Each formula against a plain second version."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from gozero.models.aspect import hedge, smooth
from gozero.models.axioms import axiom_loss
from gozero.models.bags import Bags
from gozero.models.batches import Targets, _sample_terms
from gozero.models.blend import overwrite
from gozero.models.candidates import Cells
from gozero.models.ensemble import multiply_down
from gozero.models.learner import _CrossEntropy
from gozero.models.task import _eligible
from gozero.ontology.graph import Graph, incidence

SEEDS = st.integers(0, 999)
# A diamond: 3 has the parents 1 and 2, which have the root 0.
DIAMOND = Graph(incidence(np.array([1, 2, 3, 3]), np.array([0, 0, 1, 2]), (4, 4)))


@given(SEEDS)
def test_axiom_losses(seed):
    random = np.random.default_rng(seed)
    centre, radius, relation = (
        random.normal(size=(6, 3)),
        2 * random.random(6),
        random.normal(size=(2, 3)),
    )
    forms = [
        np.column_stack([random.integers(6, size=(n, 3)), random.integers(2, size=n)])
        for n in random.integers(0, 5, 4)
    ]

    def mean(values):
        return sum(max(value - 0.1, 0) for value in values) / max(len(values), 1)

    nf1, nf2, nf3, nf4 = forms
    expected = (
        mean([math.dist(centre[c], centre[d]) + radius[c] - radius[d] for c, _, d, _ in nf1])
        + mean([math.dist(centre[c], centre[d]) - radius[c] - radius[d] for c, d, _, _ in nf2])
        + mean([math.dist(centre[e], centre[c]) - radius[c] for c, _, e, _ in nf2])
        + mean([math.dist(centre[e], centre[d]) - radius[d] for _, d, e, _ in nf2])
        + mean(
            [
                math.dist(centre[c] + relation[r], centre[d]) + radius[c] - radius[d]
                for c, _, d, r in nf3
            ]
        )
        + mean(
            [
                math.dist(centre[c], centre[d] + relation[r]) - radius[c] - radius[d]
                for c, _, d, r in nf4
            ]
        )
    )
    tensors = map(torch.from_numpy, (centre, radius, relation))
    assert axiom_loss(*tensors, [torch.from_numpy(f) for f in forms]).item() == pytest.approx(
        expected
    )


@given(SEEDS)
def test_bags_have_the_value_and_gradient_of_a_dense_product(seed):
    torch.manual_seed(seed)
    matrix = sparse.random_array((5, 7), density=0.3, format="csr", dtype=np.float32, rng=seed)
    table = torch.randn(7, 3, requires_grad=True)
    ours = Bags.of(matrix, torch.device("cpu"), learning=True).times(table)
    plain = torch.from_numpy(matrix.toarray()) @ table
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(*(torch.autograd.grad(x.sin().sum(), table) for x in (ours, plain)))


@given(SEEDS)
def test_a_table_saved_at_half_precision_is_summed_at_full(seed):
    torch.manual_seed(seed)
    matrix = sparse.random_array((5, 9), density=seed % 4 / 10, format="csr", rng=seed)
    bags, table = Bags.of(matrix, torch.device("cpu")), torch.randn(9, 3).half()
    torch.testing.assert_close(bags.times(table), bags.times(table.float()))


@given(SEEDS)
def test_cross_entropy_is_torchs(seed):
    torch.manual_seed(seed)
    logits, true, weights = (
        torch.randn(4, 5, requires_grad=True),
        torch.rand(4, 5) < 0.3,
        torch.rand(4, 5),
    )
    ours = _CrossEntropy.apply(logits, Targets(true.flatten().nonzero().flatten(), weights))
    plain = torch.nn.functional.binary_cross_entropy_with_logits(
        logits, true.float(), weights, reduction="sum"
    )
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(*(torch.autograd.grad(3 * x, logits) for x in (ours, plain)))


def test_sampled_terms_weigh_one_on_average():
    labels, random = (
        incidence(np.array([0, 1]), np.array([2, 7]), (2, 10)),
        np.random.default_rng(0),
    )
    total = sum(np.bincount(*_sample_terms(labels, 3, random), minlength=10) for _ in range(3000))
    assert total[[2, 7]].tolist() == [3000, 3000]
    assert total / 3000 == pytest.approx(np.ones(10), abs=0.08)


@pytest.mark.parametrize(("need", "expected"), [("all", 0.5 * 0.4), ("any", 0.5 * (1 - 0.2 * 0.6))])
def test_conditional_probabilities_multiply_down(need, expected):
    scores = np.array([[0.3], [0.8], [0.4], [0.5]])
    multiply_down(scores, DIAMOND, need)
    assert scores[:, 0] == pytest.approx([1, 0.8, 0.4, expected])


@pytest.mark.parametrize(("need", "expected"), [("all", [0, 0, 1]), ("any", [0, 1, 1])])
def test_a_cell_is_trained_only_under_true_parents(need, expected):
    labels = sparse.csr_array(np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0]], dtype=bool))
    assert _eligible(labels, DIAMOND.parents, need).toarray()[:, 3].tolist() == expected


def test_smoothing_moves_towards_the_best_descendant_and_weakest_ancestor():
    smoothed = smooth(np.array([[0.0], [0.8], [0.2], [0.6]]), DIAMOND, 0.5)
    assert smoothed[1:, 0] == pytest.approx([0.8, 0.1 + (0.6 + 0.2) / 4, 0.3 + (0.6 + 0.2) / 4])


def test_links_join_only_a_proteins_own_candidates():
    cells = Cells(protein=np.array([0, 1, 0, 0, 1]), term=np.array([1, 1, 2, 3, 3]), features={})
    assert np.argwhere(cells.links(DIAMOND).toarray()).tolist() == [[3, 0], [3, 2], [4, 1]]


def test_no_revision_sinks_a_candidate_below_the_pairs_that_were_too_weak():
    logit = np.array([[-5.5, -4.0, -1.0]], dtype=np.float32)
    cells = Cells(np.array([1, 2]), np.array([0, 0]), {"logit": logit[0, 1:].copy()})
    overwrite(logit, cells, np.array([-20, -20], dtype=np.float32))
    assert logit[0, 0] < logit[0, 1] < logit[0, 2]


@given(st.floats(-20, 20), st.floats(-20, 20), st.floats(0, 1), st.booleans())
def test_a_new_species_is_hedged_on_the_networks_and_on_any_homologues(blend, network, share, hit):
    features = {"logit": network, "share": share, "hits": hit}
    cells = Cells(np.zeros(1), np.zeros(1), {k: np.float32([v]) for k, v in features.items()})
    plain = 1 / (1 + math.exp(-0.7 * blend - 0.3 * network))
    (hedged,) = hedge(np.float32([blend]), cells)
    assert 1 / (1 + math.exp(-hedged)) == pytest.approx(
        0.9 * plain + 0.1 * share if hit else plain, rel=1e-4
    )
