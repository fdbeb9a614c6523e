import logging
from dataclasses import replace

import numpy as np
import pytest
import torch

from gozero.errors import UserError
from gozero.hardware import choose_device
from gozero.models import training
from gozero.models.ensemble import Ensemble
from gozero.models.learner import Learner
from gozero.models.model import Model
from gozero.models.network import Member
from gozero.models.stacking import assign_folds
from gozero.models.training import train_members

CPU = torch.device("cpu")
PAPER = {
    "terms": "ball",
    "inputs": ["domains"],
    "term_width": 32,
    "other_aspects": 0,
    "axiom_weight": 1,
}
PAPER |= {"axiom_sample": 0, "term_sample": 0, "rate_drops": [2]}


@pytest.fixture
def train(corpus):
    torch.set_num_threads(1)
    return lambda task, seed=0, **more: train_members(
        task, corpus.ontology.slices["mf"], seed, CPU, **more
    )


def same(first, second):
    pairs = zip(first, second, strict=True)
    return all(
        torch.equal(t, b.tensors()[name]) for a, b in pairs for name, t in a.tensors().items()
    )


def test_a_seed_decides_the_weights(make_task, train):
    task = make_task(epochs=1)
    assert same(train(task)[0], train(task)[0])
    assert not same(train(task)[0], train(task, seed=1)[0])


@pytest.mark.parametrize("changes", [{}, PAPER, {"conditional": "all", "other_aspects": 0}])
def test_both_losses_fall_and_every_term_is_scored(make_task, train, corpus, changes):
    task = make_task(**changes)
    members, history = train(task)
    assert history[-1]["train_loss"] < history[0]["train_loss"]
    assert history[-1]["axiom_loss"] < history[0]["axiom_loss"]
    graph = corpus.ontology.branch("mf")
    logits = Ensemble(members).logits(task.valid.inputs, graph)
    assert logits.shape == (graph.size, len(task.valid))
    assert (logits.std(axis=1) > 0)[~graph.roots].all()


def test_terms_without_a_training_protein_are_never_targets(make_task, corpus):
    counts = corpus.dataset.labels[corpus.dataset.rows("train")].sum(axis=0)
    assert (counts[corpus.ontology.slices["mf"]] == 0).any()
    assert counts[make_task().trained].all()


def test_training_stops_early_and_keeps_the_best_epoch(make_task, train, monkeypatch):
    def run(losses, **more):
        given = iter(losses)
        monkeypatch.setattr(Learner, "loss_on", lambda self, examples: next(given))
        return train(make_task(epochs=9, patience=2), **more)

    members, history = run([5, 3, 4, 4, 1])
    assert [row["epoch"] for row in history] == [1, 2, 3, 4]
    assert same(members, run([5, 3], last_epoch=2)[0])


@pytest.mark.parametrize("done", [1, 2, 3])
def test_a_killed_run_resumes_to_the_same_weights(make_task, train, tmp_path, monkeypatch, done):
    task, checkpoint = make_task(members=2, epochs=2), tmp_path / "checkpoint"
    unbroken, epoch, calls = train(task)[0], training._train_epoch, []

    def counted(*arguments):
        calls.append(arguments)
        if len(calls) == done + 1:
            raise KeyboardInterrupt
        return epoch(*arguments)

    monkeypatch.setattr(training, "_train_epoch", counted)
    with pytest.raises(KeyboardInterrupt):
        train(task, checkpoint=checkpoint)
    assert same(train(task, checkpoint=checkpoint)[0], unbroken)
    assert len(calls) == 4 + 1


@pytest.mark.parametrize("change", ["settings", "data", "damage"])
def test_another_runs_checkpoint_is_refused(make_task, train, tmp_path, caplog, change):
    task, checkpoint = make_task(epochs=1), tmp_path / "checkpoint"
    train(task, checkpoint=checkpoint)
    if change == "settings":
        task = make_task(epochs=1, dropout=0.1)
    elif change == "data":
        task = replace(task, train=replace(task.train, labels=task.train.labels[::-1]))
    else:
        checkpoint.write_bytes(checkpoint.read_bytes()[:-9])
    with caplog.at_level(logging.WARNING):
        assert same(train(task, checkpoint=checkpoint)[0], train(task)[0])
    assert "starts afresh" in caplog.text


@pytest.mark.parametrize(("join", "plain"), [("min", np.min), ("mean", np.mean), ("max", np.max)])
def test_members_are_joined_after_saving(make_task, train, corpus, tmp_path, join, plain):
    task = make_task(members=2, epochs=1, join=join)
    members, inputs = train(task)[0], task.valid.inputs
    Ensemble(members).save(tmp_path / "weights")
    joined = Ensemble.load(tmp_path / "weights").logits(inputs, corpus.ontology.branch("mf"))
    expected = plain([member.logits(inputs).numpy() for member in members], axis=0)
    np.testing.assert_allclose(joined, expected, atol=1e-4)


def test_saving_hardly_moves_a_score(make_task, corpus):
    task = make_task()
    learner = Learner(task, CPU)
    learner.run_epoch(0, np.random.default_rng(0))
    member = learner.member(corpus.ontology.slices["mf"])
    saved = Member.from_tensors(member.tensors(), task.recipe)
    before, after = (m.logits(task.valid.inputs).sigmoid() for m in (member, saved))
    assert (before - after).abs().max() < 1e-3


def test_no_root_is_a_candidate_though_every_homologue_has_it(corpus, demo_run):
    model, train = Model.load(demo_run / "results/model"), corpus.dataset.rows("train")
    evidence = corpus.evidence(model.reference, corpus.dataset.rows("valid"), train)
    cells = model.aspects["mf"].cells(evidence)[1]
    assert cells.features["share"].any()
    assert not model.aspects["mf"].graph.roots[cells.term].any()


def test_folds_keep_close_homologues_together(corpus):
    rows = corpus.dataset.rows("train")
    fold = dict(zip(rows, assign_folds(corpus.hits, rows, 5, 0), strict=True))
    close = corpus.hits.query("identity >= 50 and query in @rows and subject in @rows")
    assert len(close)
    assert (close["query"].map(fold) == close["subject"].map(fold)).all()
    assert set(fold.values()) == set(range(5))


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_gpu_that_cannot_be_used_is_an_error():
    assert choose_device("auto") == CPU
    with pytest.raises(UserError, match="GPU was asked for"):
        choose_device("cuda")
