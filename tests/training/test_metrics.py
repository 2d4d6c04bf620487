import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support
from sklearn.svm import SVC

from cliffhanger_otio.scoring.svm import KERNELS, PICKED_SHARE, confidence, decision, fit_svm
from cliffhanger_otio.scoring.units import Units, clip_spans
from cliffhanger_otio.training import metrics
from cliffhanger_otio.training.descent import focal_loss
from cliffhanger_otio.training.examples import split
from cliffhanger_otio.training.paper_recipe import unit_labels


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=40))
def test_figures_read_off_the_curve_are_those_at_each_threshold(rows):
    scores, picked = map(np.array, zip(*[*rows, (3, False)], strict=True))
    thresholds = [-1, 2.5, 3, 6]
    found = np.transpose(metrics.frame_metrics(scores.astype(np.float32), picked, thresholds))
    for threshold, figures in zip(thresholds, found, strict=True):
        expected = precision_recall_fscore_support(
            picked, scores >= threshold, average="binary", zero_division=0
        )
        assert figures == pytest.approx(expected[:3])


def test_recall_is_of_picked_time_within_a_tenth_of_all_time():
    lengths, picked = [6, 8, 4, 82], [1, 0, 1, 0]
    assert metrics.recall_at_tenth(np.array([4, 3, 2, 1]), lengths, picked) == pytest.approx(0.6)
    assert metrics.recall_at_tenth(np.array([4, 2, 3, 1]), lengths, picked) == pytest.approx(1)
    assert metrics.recall_at_tenth(np.array([3, 4, 2, 1]), lengths, picked) == pytest.approx(0.2)


def test_equal_scores_give_chance_wherever_the_picks_lie():
    assert metrics.recall_at_tenth(np.ones(20), np.ones(20), np.arange(20) < 2) == pytest.approx(
        0.1
    )


def test_precision_at_ten_is_divided_by_all_the_picks():
    picked = np.isin(np.arange(30), [0, 3, 20, 25])
    assert metrics.average_precision_at_ten(-np.arange(30), picked) == pytest.approx(1.5 / 4)


def test_the_interval_is_two_standard_errors_wide_each_way():
    values = np.random.default_rng(0).normal(0.3, 0.2, 400)
    mean, low, high = metrics.bootstrap(values)
    assert (mean - low, high - mean) == pytest.approx((0.02, 0.02), abs=0.003)
    assert metrics.bootstrap([0.0] * 90, [1.0] * 10).mean == 0.5


def test_five_turns_of_the_split_test_every_episode_once():
    parts = [split(range(20), turn / 5) for turn in range(5)]
    assert all([len(part) for part in each] == [12, 4, 4] for each in parts)
    assert all(sorted(n for part in each for n in part) == [*range(20)] for each in parts)
    assert sorted(n for *_, test in parts for n in test) == [*range(20)]


def test_the_one_third_rules():
    picked = np.zeros(64 * 7, dtype=bool)
    picked[:22] = picked[64:85] = picked[192:256] = True
    clips = Units(features=np.zeros((7, 1)), spans=clip_spans(len(picked)))
    shots = Units(features=np.zeros((2, 1)), spans=np.array([[0, 192], [192, 448]]))
    assert np.flatnonzero(unit_labels(clips, picked)).tolist() == [0, 3]
    assert unit_labels(shots, picked).tolist() == [True, False]


def test_focal_loss_is_the_papers_formula():
    loss = focal_loss(
        torch.logit(torch.tensor([0.8, 0.3])), torch.tensor([True, False]), alpha=0.95
    )
    assert loss.item() == pytest.approx(-(0.95 * 0.2 * np.log(0.8) + 0.05 * 0.3 * np.log(0.7)) / 2)


@pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)
def test_the_stored_svm_scores_as_scikit_learn_does(kernel):
    random = np.random.default_rng(0)
    genres = random.dirichlet(np.ones(5), 200).astype(np.float32)
    shares = ((genres[:, 2] > 0.3) * random.uniform(0.2, 1, 200)).astype(np.float32)
    svc = SVC(
        kernel=kernel.kind,
        gamma=kernel.gamma,
        degree=kernel.degree,
        C=kernel.penalty,
        class_weight="balanced",
    ).fit(genres, shares >= PICKED_SHARE, sample_weight=confidence(shares))
    scores = decision(fit_svm(genres, shares, kernel, seed=0), genres)
    assert np.corrcoef(scores, svc.decision_function(genres))[0, 1] > 0.999
    assert metrics.average_precision(scores, shares >= PICKED_SHARE) > 0.6
