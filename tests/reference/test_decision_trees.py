import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_utils.reference import decision_trees as ours


@pytest.fixture(params=range(3))
def data(request):
    rng = np.random.default_rng(request.param)
    X = rng.normal(size=(70, 2)).astype(np.float32).astype(float)  # scikit-learn's precision.
    return X, np.digitize(X.sum(axis=1) + rng.normal(size=70), [-0.7, 0.7])


def every_pruning(tree):
    yield {"counts": tree["counts"]}
    if "feature" in tree:
        for left, right in itertools.product(*map(every_pruning, (tree["left"], tree["right"]))):
            yield tree | {"left": left, "right": right}


def test_entropy_agrees_with_scipy(data):
    y = 2 * data[1]
    assert_allclose(ours.label_entropy(y), stats.entropy(np.bincount(y), base=2))
    assert ours.label_entropy(y[:0]) == 0


def test_gain_is_mutual_information(data):
    X, y = data
    left = X[:, 0] <= 0.3
    assert_allclose(ours.information_gain(y, left), mutual_info_score(y, left) / np.log(2))


def test_the_thresholds_make_each_possible_split_once(data):
    x = data[0][:, 0].round(1)
    sizes = [np.sum(x <= t) for t in ours.candidate_thresholds(x)]
    assert sizes == sorted({np.sum(x <= value) for value in x})[:-1]


def test_the_classifier_agrees_with_scikit_learn(data):
    X, y = data
    model = DecisionTreeClassifier(criterion="entropy", max_depth=2, random_state=0).fit(X, y)
    root = model.tree_.feature[0], model.tree_.threshold[0]
    assert_allclose(ours.best_split(X, y, ours.information_gain), root)
    tree = ours.grow_tree(X, y, 3, 2)
    assert_allclose(ours.class_probabilities(tree, X, 0.0), model.predict_proba(X))
    assert_allclose(
        ours.tree_cost(tree, 0.5), np.sum(model.predict(X) != y) + model.get_n_leaves() / 2
    )
    assert_allclose(ours.class_probabilities(tree, X, 1e9), 1 / 3, rtol=1e-6)


def test_exclusive_or_is_learned_though_no_first_question_gains():
    X, y = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([0, 1, 1, 0])
    assert ours.information_gain(y, X[:, 0] <= 0.5) == 0
    assert ours.tree_cost(ours.grow_tree(X, y, 2, 2), 0.0) == 0


def test_a_box_holds_exactly_the_examples_of_its_leaf(data):
    X, y = data
    tree = ours.grow_tree(X, y, 3, 4)
    for x in X[:10]:
        lower, upper = ours.leaf_box(tree, x)
        inside = np.all((lower < X) & (upper >= X), axis=1)
        assert_array_equal(np.bincount(y[inside], minlength=3), ours.find_leaf(tree, x)["counts"])


def test_pruning_finds_the_smallest_of_the_cheapest_trees(data):
    tree = ours.grow_tree(*data, 3, 3)
    for penalty in (0.0, 1.0, 2.5, 40.0):

        def rank(tree, penalty=penalty):
            return ours.tree_cost(tree, penalty), ours.tree_cost(tree, penalty + 1)

        assert rank(ours.prune(tree, penalty)) == min(map(rank, every_pruning(tree)))


def test_variance_reduction_is_the_variance_between_the_sides(data):
    y, left = data[0][:, 0], data[1] == 0
    between = left.var() * (y[left].mean() - y[~left].mean()) ** 2
    assert_allclose(ours.variance_reduction(y, left), between)


def test_the_regression_tree_agrees_with_scikit_learn(data):
    X = data[0]
    y = np.sin(X[:, 0]) + X[:, 1] ** 2
    tree, model = ours.grow_regression_tree(X, y, 3), DecisionTreeRegressor(max_depth=3).fit(X, y)
    assert_allclose([ours.find_leaf(tree, x)["mean"] for x in X], model.predict(X))


def test_the_library_tree_is_the_cheapest_pruning_by_entropy(data):
    def cost(tree):
        if "feature" in tree:
            return cost(tree["left"]) + cost(tree["right"])
        return tree["counts"].sum() * stats.entropy(tree["counts"], base=2) + 5.0

    X, y = data
    cheapest = min(every_pruning(ours.grow_tree(X, y, 3, 3)), key=cost)
    model = ours.fit_library_tree(X, y, 3, 5.0)
    assert_allclose(model.predict_proba(X), ours.class_probabilities(cheapest, X, 0.0))


def test_importances_agree_with_scikit_learn(data):
    X, y = data
    model = DecisionTreeClassifier(criterion="entropy", max_depth=2, random_state=0).fit(X, y)
    found = ours.feature_importances(ours.grow_tree(X, y, 3, 2), 2)
    assert_allclose(found, model.feature_importances_)
