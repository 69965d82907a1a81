from itertools import combinations, product
from string import ascii_lowercase

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import OneHotEncoder

from course_utils.reference import hypothesis_spaces as ours
from coursekit.data import guests

SEEN = [0b0010, 0b0100, 0b0011, 0b1001, 0b0110, 0b1100, 0b0101]
INPUTS = np.array(list(product((0, 1), repeat=4)))
X, Y = INPUTS[SEEN], np.array([0, 0, 1, 1, 0, 0, 0])
SUBSETS = [list(c) for size in range(5) for c in combinations(range(4), size)]


def test_features_agree_with_scikit_learn():
    names = ["Mara Velden", "O'Dell Jr.", "AL"]
    letters = [[name.lower()[place] for place in (0, 1, -1)] for name in names]
    encoder = OneHotEncoder(categories=[list(ascii_lowercase)] * 3, handle_unknown="ignore")
    expected = encoder.fit_transform(letters).toarray()
    assert_array_equal([ours.name_features(name) for name in names], expected)
    assert_array_equal(ours.one_hot("m", ascii_lowercase), expected[0, :26])


@pytest.mark.parametrize("d", [1, 2, 5])
def test_inputs_count_in_binary(d):
    assert_array_equal(ours.all_inputs(d), list(product((0, 1), repeat=d)))


def test_seven_examples_leave_512_of_65536_functions():
    functions = ours.all_inputs(16)
    assert len(functions) == 65_536
    assert ours.count_consistent(X, Y) == len(ours.version_space(functions, SEEN, Y)) == 512
    assert_array_equal(np.delete(ours.vote(functions, SEEN, Y), SEEN), 0.5)


def test_four_examples_leave_16_of_256_functions():
    assert ours.count_consistent(ours.all_inputs(3)[[1, 2, 6, 7]], np.array([0, 1, 1, 0])) == 16


def test_counting_agrees_with_enumeration_despite_repeats():
    rng = np.random.default_rng(0)
    for _ in range(20):
        seen, y = rng.integers(8, size=4).tolist(), rng.integers(2, size=4)
        fits = [i for i, f in enumerate(product((0, 1), repeat=8)) if all(np.take(f, seen) == y)]
        assert ours.count_consistent(ours.all_inputs(3)[seen], y) == len(fits)
        assert ours.version_space(ours.all_inputs(8), seen, y).tolist() == fits


def test_none_of_the_16_conjunctions_fits():
    assert len(SUBSETS) == 16
    for columns in SUBSETS:
        predicted = ours.conjunction(X, columns)
        assert ours.first_counterexample(predicted, Y) == np.flatnonzero(predicted != Y)[0]


def test_the_empty_conjunction_is_always_true():
    assert_array_equal(ours.conjunction(INPUTS, []), np.ones(16))


def test_one_of_the_32_m_of_n_rules_fits():
    rules = [(m, c) for c in SUBSETS for m in range(1, len(c) + 1)]
    fits = [r for r in rules if ours.first_counterexample(ours.at_least(X, *r), Y) is None]
    assert (len(rules), fits) == (32, [(2, [0, 2, 3])])


def test_each_space_contains_the_last_and_elimination_recovers_a_conjunction():
    for columns in SUBSETS:
        table, w = ours.conjunction(INPUTS, columns), np.isin(range(4), columns) * 1.0
        assert_array_equal(table, ours.at_least(INPUTS, len(columns), columns))
        assert_array_equal(table, ours.threshold(INPUTS, w, -len(columns)))
        assert ours.fit_conjunction(INPUTS, table) == columns


@pytest.mark.parametrize(("d", "count"), [(1, 4), (2, 14), (3, 104)])
def test_the_number_of_threshold_functions(d, count):
    inputs = ours.all_inputs(d)
    found = [(table, ours.separate(inputs, table)) for table in ours.all_inputs(2**d)]
    separable = [(table, line) for table, line in found if line is not None]
    assert len(separable) == count
    for table, line in separable:
        assert_array_equal(ours.threshold(inputs, *line), table)


def test_the_simplest_good_hypothesis_agrees_with_a_sort():
    rng = np.random.default_rng(0)
    H, y, sizes = rng.integers(2, size=(30, 9)), rng.integers(2, size=9), rng.integers(4, size=30)
    errors = np.abs(H - y).sum(axis=1)
    for allowed in range(9):
        good = [h for h in np.lexsort((errors, sizes)) if errors[h] <= allowed]
        assert ours.simplest_good(H, y, sizes, allowed) == (good[0] if good else None)


@pytest.mark.parametrize("rows", [1, 6, 40])
def test_there_is_no_free_lunch(rows):
    H = np.random.default_rng(rows).integers(2, size=(rows, 8))
    scores = [ours.unseen_accuracy(H, [1, 2, 6, 7], target) for target in ours.all_inputs(8)]
    assert_allclose(np.mean(scores), 0.5)
    assert ours.unseen_accuracy(H[:1], [1, 2], H[0]) == 1


def test_seven_guests_reveal_the_doorkeepers_rule():
    names, admitted = guests.load()
    features = np.array([ours.name_features(name) for name in names])
    rule = ours.fit_conjunction(features[:7], admitted[:7])
    assert_array_equal(ours.conjunction(features, rule), admitted)
    assert np.sum(guests.recalled() != admitted[:40]) == 4


def test_the_library_encoder_gives_the_features_of_a_name():
    names = ["Mara Velden", "O'Dell Jr.", "AL"]
    letters = [[name.lower()[place] for place in (0, 1, -1)] for name in names]
    encoder = ours.fit_encoder(letters[:1], [list(ascii_lowercase)] * 3)
    assert_array_equal(encoder.transform(letters), [ours.name_features(name) for name in names])


@pytest.mark.parametrize("count", [0, 1, 3, 6])
def test_a_label_is_proved_when_every_consistent_conjunction_gives_it(count):
    rng = np.random.default_rng(count)
    tables = np.array([[all(row[columns]) for row in INPUTS] for columns in SUBSETS])
    for target in tables:
        seen = rng.permutation(16)[:count]
        fitting = tables[(tables[:, seen] == target[seen]).all(axis=1)]
        expected = np.select([fitting.all(axis=0), fitting.any(axis=0)], [1, -1], 0)
        labels = target[seen].astype(int)
        assert_array_equal(ours.proved_labels(INPUTS[seen], labels, INPUTS), expected)
