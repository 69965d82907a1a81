import itertools
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import logsumexp

from course_utils.reference import bayesian_networks as ours
from coursekit.data import keypad

WORLDS = [dict(zip("abcd", values)) for values in itertools.product([0, 1], repeat=4)]


@pytest.fixture(params=range(2))
def model(request):
    """A network a -> c <- b, c -> d, and its joint table, multiplied out by einsum."""
    rng = np.random.default_rng(request.param)
    a, b, c, d = (rng.uniform(0.2, 0.8, shape) for shape in [(), (), (2, 2), (2,)])
    network = {"a": ([], a), "b": ([], b), "c": (["b", "a"], c), "d": (["c"], d)}
    factors = [np.stack([1 - table, table], axis=-1) for table in (a, b, c, d)]
    return network, np.einsum("a,b,bac,cd->abcd", *factors)


def assert_drawn_from(worlds, probabilities):
    counts = Counter(tuple(world[name] for name in "abcd") for world in worlds)
    observed = np.array([counts[tuple(world.values())] for world in WORLDS])
    p = np.ravel(probabilities)
    assert not observed[p == 0].any()
    assert stats.chisquare(observed[p > 0], len(worlds) * p[p > 0]).pvalue > 1e-6


def test_the_joint_is_the_product_of_the_tables(model):
    network, joint = model
    assert_allclose([ours.joint_probability(network, world) for world in WORLDS], joint.ravel())


def test_posteriors_are_slices_of_the_joint(model):
    network, joint = model
    assert_allclose(
        ours.posterior(network, "a", {"d": 0}), joint[1, ..., 0].sum() / joint[..., 0].sum()
    )
    assert_allclose(ours.posterior(network, "a", {"b": 1}), network["a"][1])
    assert ours.posterior(network, "a", {"a": 0}) == 0
    for world in WORLDS:
        pair = joint[world["a"], world["b"], :, world["d"]]
        assert_allclose(ours.chance_given_rest(network, "c", world), pair[1] / pair.sum())


def test_one_cause_explains_away_another():
    network = {"a": ([], 0.5), "b": ([], 0.5), "c": (["a", "b"], [[0, 1], [1, 1]])}
    assert ours.posterior(network, "a", {"c": 1}) == pytest.approx(2 / 3)
    assert ours.posterior(network, "a", {"c": 1, "b": 1}) == pytest.approx(1 / 2)


def test_a_table_entry_is_the_mean_of_a_beta_posterior():
    table = ours.fit_table(WORLDS[:11], "d", ["c", "a"], 0.5)
    assert_allclose(table[1, 0], stats.beta(2.5, 2.5).mean())
    assert_allclose(table[1, 1], stats.beta(0.5, 1.5).mean())
    assert_allclose(ours.fit_table(WORLDS[:11], "a", [], 1.0), 4 / 13)


def test_bic_charges_for_eight_numbers(model):
    network, joint = model
    assert_allclose(ours.bic_score(network, WORLDS), np.log(joint).sum() - 4 * np.log(16))


def test_bic_cannot_tell_which_way_a_lone_arrow_points():
    worlds = [{"a": a, "b": b} for a, b in [(0, 0), (0, 0), (0, 1), (1, 0), (1, 1), (0, 0)]]
    scores = [
        ours.bic_score({x: (ps, ours.fit_table(worlds, x, ps, 1e-12)) for x, ps in order}, worlds)
        for order in [[("a", []), ("b", ["a"])], [("b", []), ("a", ["b"])]]
    ]
    assert_allclose(*scores)


def test_forward_samples_follow_the_joint_and_rejection_the_posterior(model):
    network, joint = model
    rng = np.random.default_rng(0)
    worlds = [ours.sample_world(network, rng) for _ in range(8000)]
    assert_drawn_from(worlds, joint)
    estimate = ours.rejection_estimate(worlds, "a", {"d": 1})
    assert estimate == pytest.approx(ours.posterior(network, "a", {"d": 1}), abs=0.05)
    assert ours.rejection_estimate(WORLDS[:8], "b", {"a": 1}) is None


def test_a_weight_is_the_joint_over_the_chance_of_being_drawn(model):
    network, joint = model
    rng = np.random.default_rng(0)
    draws = [ours.weighted_world(network, {"c": 0}, rng) for _ in range(8000)]
    proposal = np.zeros_like(joint)
    for world, weight in draws:
        proposal[tuple(world.values())] = joint[tuple(world.values())] / weight
    assert_allclose(proposal.sum(), 1)
    assert_drawn_from([world for world, _ in draws], proposal)


def test_a_sweep_leaves_the_posterior_unchanged(model):
    network, joint = model
    rng = np.random.default_rng(0)
    target = joint * [0, 1] / joint[..., 1].sum()
    starts = [WORLDS[i] for i in rng.choice(16, 5000, p=target.ravel())]
    assert_drawn_from([ours.gibbs_sweep(network, w, ["c", "a", "b"], rng) for w in starts], target)


def test_an_hmm_is_fitted_by_counting_within_sentences():
    start, move, emit = ours.fit_hmm([[0, 2, 2], [1]], [[0, 1, 1], [0]], 2, 3, 1.0)
    assert_allclose(start, [3 / 4, 1 / 4])
    assert_allclose(move, [[1 / 3, 2 / 3], [1 / 3, 2 / 3]])
    assert_allclose(emit, [[0.4, 0.4, 0.2], [0.2, 0.2, 0.6]])


@pytest.mark.parametrize("length", [1, 2, 5])
def test_forward_and_viterbi_agree_with_listing_every_path(length):
    rng = np.random.default_rng(length)
    start, move, emit = (rng.dirichlet(np.ones(m), n) for m, n in [(3, None), (3, 3), (4, 3)])
    words = rng.integers(4, size=length).tolist()
    paths = np.array(list(itertools.product(range(3), repeat=length)))
    p = start[paths[:, 0]] * move[paths[:, :-1], paths[:, 1:]].prod(1) * emit[paths, words].prod(1)
    beliefs, log_probability = ours.forward(start, move, emit, words)
    assert_allclose(log_probability, logsumexp(np.log(p)))
    assert_allclose(beliefs[-1], np.bincount(paths[:, -1], p) / p.sum())
    assert_allclose(beliefs[0], ours.forward(start, move, emit, words[:1])[0][0])
    assert ours.viterbi(start, move, emit, words) == paths[p.argmax()].tolist()


def test_long_texts_do_not_underflow():
    hmm = np.array([0.5, 0.5]), np.full((2, 2), 0.5), np.array([[0.9, 0.1], [0.1, 0.9]])
    words = [0, 1, 1] * 500
    assert_allclose(ours.forward(*hmm, words)[1], 1500 * np.log(0.5))
    assert ours.viterbi(*hmm, words) == words


@pytest.mark.parametrize("length", [1, 2, 5])
def test_hindsight_agrees_with_listing_every_path(length):
    rng = np.random.default_rng(length)
    start, move, emit = (rng.dirichlet(np.ones(m), n) for m, n in [(3, None), (3, 3), (4, 3)])
    words = rng.integers(4, size=length).tolist()
    paths = np.array(list(itertools.product(range(3), repeat=length)))
    p = start[paths[:, 0]] * move[paths[:, :-1], paths[:, 1:]].prod(1) * emit[paths, words].prod(1)
    expected = [np.bincount(tags, p) / p.sum() for tags in paths.T]
    assert_allclose(ours.hindsight(start, move, emit, words), expected)


def test_the_same_keys_are_read_by_their_context():
    texts = ["go home now", "it is good", "it has gone"]  # 4663 is home, good and gone.
    X, y = keypad.typed(texts * 20)
    X_new, _ = keypad.typed(texts)
    assert keypad.spelt(ours.read_keys(X, y, X_new)) == "gohomenowitisgoodithasgone"
