"""Tests of 09-perceptron.

Whatever decides an update is a small whole number, or one divided by a power of 2, so ties are
exact in any order of summation.
"""

from typing import Any

import numpy as np
from numpy import array

from course_utils.authoring import Cases, Exercise, Rng, Scored, call, metrics, sample
from course_utils.reference import perceptron as answers
from coursekit.data import letters

from .data import HIDDEN


def whole(rng: Rng, *shape: int) -> np.ndarray:
    """Floats from -5 to 5, all whole and none of them 0."""
    return rng.integers(1, 6, shape) * rng.choice([-1.0, 1.0], shape)


def sparse(rng: Rng, *shape: int) -> np.ndarray:
    """The same, but the first and every third after it are 0."""
    values = whole(rng, *shape)
    values.flat[::3] = 0
    return values


def with_origin(rng: Rng, n: int, d: int) -> np.ndarray:
    """A sparse table whose second row is all zeros."""
    X = sparse(rng, n, d)
    X[1] = 0
    return X


def noisy(rng: Rng, n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    """Examples whose labels, of both kinds, have nothing to do with their features."""
    return whole(rng, n, d), rng.permutation(np.resize([-1, 1], n))


def separable(rng: Rng, n: int, d: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Examples and labels, with weights and a bias that leave no score near 0."""
    X, w, b = whole(rng, n, d), whole(rng, d), rng.integers(-2, 2) + 0.5
    X[1] = -X[0]
    return X, np.where(X @ w + b > 0, 1, -1), w, b


SIZES = [(6, 2), (10, 3), (15, 5)]
W, B = array([2.0, -1.0]), -1.0
LINE, SIDES = array([[2.0], [-1.0]]), array([-1, 1])
POINTS = array([[1.0, 3.0], [3.0, 1.0], [-1.0, -2.0], [2.0, -1.0]])
LABELS = array([-1, 1, -1, 1])
CORNERS, XOR = array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), array([-1, 1, 1, -1])

classify = Exercise(
    answers.classify,
    [
        call(array([[1.0, 3.0], [2.0, 1.0], [1.0, 1.0]]), W, B),
        call(array([[0.5], [2.0], [3.5]]), array([-1.0]), 2.5),
        call(array([[1.0, 2.0]]), W, -0.5),
        call(CORNERS, array([0.0, -1.0]), 0.0),
    ],
)
classify.mistake("zero is negative", "A score of exactly 0 belongs to class +1.", {">=": ">"})
classify.mistake(
    "sign of zero",
    "`np.sign` turns a score of 0 into 0, which is not a label. It should be +1.",
    "return np.sign(X @ w + b)",
)
classify.mistake("labels 0 and 1", "The negative class is -1 here, not 0.", {"-1)": "0)"})
classify.mistake("no bias", "The bias `b` is missing from the scores.", {" + b": ""})


@classify.hidden
def tables(rng: Rng) -> Cases:
    """Tables of several examples and features."""
    for n, d in SIZES:
        X, _, w, b = separable(rng, 2 * n, d)
        yield call(X / 8, w, b * 3 / 8)


@classify.hidden
def on_the_boundary(rng: Rng) -> Cases:
    """Scores, features and weights of exactly 0, and a single example."""
    for n, d in [(1, 3), (7, 1), (5, 2)]:
        X, w = whole(rng, n, d), whole(rng, d)
        yield call(X, w, float(-X[0] @ w))
    for b in (0.0, -0.5):
        yield call(with_origin(rng, 7, 4), sparse(rng, 4), b)


learn_one = Exercise(
    answers.learn_one,
    [
        call(array([1.0, 3.0]), 1, W, B),
        call(array([1.0, 3.0]), -1, W, B),
        call(array([2.0, 1.0]), -1, W, B),
        call(array([1.0, 1.0]), 1, W, B),
        call(array([1.0, 1.0]), -1, W, B),
        call(array([0.0, 3.0]), 1, W, B),
        call(np.zeros(2), 1, W, B),
    ],
)
learn_one.mistake(
    "updates on every tie",
    "A score of 0 predicts +1, so with a label of +1 it is right, and nothing should change.",
    {"classify(x[None], w, b)[0] == label": "label * (x @ w + b) > 0"},
)
learn_one.mistake(
    "never updates on a tie",
    "A score of 0 predicts +1, so with a label of -1 it is a mistake.",
    {"classify(x[None], w, b)[0] == label": "label * (x @ w + b) >= 0"},
)
learn_one.mistake("bias never updated", "The bias moves too, by the label.", {"b + label": "b"})
learn_one.mistake(
    "always adds",
    "When the label is -1 the score was too high, and adding the example raises it further.",
    {"label * x": "x"},
)
learn_one.mistake(
    "double step",
    "The label minus the prediction is 2 or -2, which doubles the step. Use the label alone.",
    {"+ label": "+ 2 * label"},
)


@learn_one.hidden
def right_and_wrong(rng: Rng) -> Cases:
    """Right and wrong predictions, for both labels."""
    for d in (1, 3, 6):
        x, w, b = whole(rng, d), whole(rng, d), rng.integers(-3, 3) + 0.5
        yield call(x, 1, w, b)
        yield call(x, -1, w, b)


@learn_one.hidden
def zero_scores(rng: Rng) -> Cases:
    """Scores and features of exactly 0, for both labels."""
    for label in (1, -1):
        x, w = whole(rng, 3), whole(rng, 3)
        yield call(x, label, w, float(-x @ w))
        yield call(x, label, np.zeros(3), 0.0)
    for label in (1, -1):
        yield call(sparse(rng, 4), label, sparse(rng, 4)[[1, 0, 2, 3]], 0.5)
        yield call(np.zeros(3), label, whole(rng, 3), -0.5)


train = Exercise(
    answers.train,
    [
        call(LINE, SIDES, 10),
        call(POINTS, LABELS, 10),
        call(CORNERS, XOR, 3),
        call(LINE, array([1, 1]), 5),
    ],
    forbidden=["sklearn"],
)
train.mistake(
    "never stops early",
    "Training went on after a clean epoch. Stop at the first one.",
    {"mistakes == 0": "False"},
)
train.mistake(
    "clean epoch left out",
    "The history should end with the 0 of the clean epoch, when there is one.",
    {"float(b), history": "float(b), [count for count in history if count]"},
)
train.mistake(
    "counted after the update",
    "The mistakes were counted with the corrected weights. Judge the guess before learning.",
    {"classify(x[None], w, b)[0]": "classify(x[None], *learn_one(x, label, w, b))[0]"},
)
train.mistake(
    "count never reset",
    "The count carries over from one epoch to the next. Start it again each time.",
    {"mistakes = 0": "mistakes = history[-1] if history else 0"},
)


@train.hidden
def separable_data(rng: Rng) -> Cases:
    """Separable data."""
    yield call(POINTS * rng.integers(1, 4), LABELS, 30)
    for n, d in SIZES:
        yield call(*separable(rng, n, d)[:2], 8)


@train.hidden
def unfinished_runs(rng: Rng) -> Cases:
    """Data that cannot be separated, zeros, a single epoch, and one mistake or none."""
    yield call(rng.permutation(CORNERS[:, :1]), XOR, 1)
    yield call(np.tile(whole(rng, 3, 2), (2, 1)), np.repeat([1, -1], 3), 4)
    yield call(whole(rng, 4, 3), np.ones(4, dtype=int), 3)
    yield call(with_origin(rng, 7, 2), np.resize([1, -1], 7), 4)
    yield call(np.abs(sparse(rng, 4, 2)), np.full(4, -1), 3)  # Only row 0 is ever wrong.


margin = Exercise(
    answers.margin,
    [
        call(LINE, SIDES, array([-4.0]), 3.0),
        call(POINTS, LABELS, array([3.0, -1.0]), -3.0),
        call(CORNERS, XOR, array([2.0, 2.0]), -1.0),
        call(LINE, SIDES, array([0.0]), 2.0),
        call(LINE, SIDES, array([-0.5]), 0.0),
    ],
)
margin.mistake(
    "bias left out of the length",
    "Here the bias counts as a weight, so it is part of the length that you divide by.",
    {" + b**2": ""},
)
margin.mistake(
    "labels ignored",
    "That is the distance of the nearest example, on either side. A wrong side counts as negative.",
    {"y * (X @ w + b)": "np.abs(X @ w + b)"},
)
margin.mistake(
    "squared length",
    "That divides by the squared length of the weights. Take its square root.",
    {"np.sqrt": ""},
)
margin.mistake(
    "mean distance", "That is the mean distance. The margin is the worst.", {"np.min": "np.mean"}
)


@margin.hidden
def separating_boundaries(rng: Rng) -> Cases:
    """Boundaries that get every example right."""
    for n, d in SIZES:
        yield call(*separable(rng, n, d))


@margin.hidden
def failing_boundaries(rng: Rng) -> Cases:
    """Examples on the boundary or the wrong side, and weights that are small or zero."""
    X, y, w, b = separable(rng, 8, 3)
    yield call(X, -y, w, b)
    yield call(*noisy(rng, 9, 2), rng.normal(size=2), rng.normal())
    yield call(X[:1], array([1]), np.zeros(3), rng.uniform(1, 2))
    yield call(with_origin(rng, 7, 4), np.resize([1, -1], 7), sparse(rng, 4) / 16, 0.125)
    yield call(np.abs(with_origin(rng, 4, 2)), np.ones(4, dtype=int), np.abs(whole(rng, 2)), 0.0)


mistake_bound = Exercise(
    answers.mistake_bound,
    [
        call(LINE, SIDES, array([-4.0]), 3.0),
        call(POINTS, LABELS, array([3.0, -1.0]), -3.0),
        call(CORNERS, XOR, array([2.0, 2.0]), -1.0),
        call(LINE, SIDES, array([-1.0]), -1.0),
    ],
)
mistake_bound.mistake(
    "extra feature forgotten",
    "Each example has an extra feature of 1, for the bias, which adds to its squared length.",
    {" + 1": ""},
)
mistake_bound.mistake(
    "not squared",
    "That is the radius over the margin. The bound is its square.",
    {"radius_squared / gamma**2": "radius_squared**0.5 / gamma"},
)
mistake_bound.mistake(
    "negative margin squared",
    "Squaring hid a negative margin. A boundary that gets an example wrong certifies nothing.",
    {"gamma <= 0": "gamma == 0"},
)
mistake_bound.mistake(
    "lengths of columns",
    "The radius is the length of the longest example, and an example is a row.",
    {"axis=1": "axis=0"},
)

mistake_bound.equivalent("gamma < 0", "NumPy's division by a margin of 0 gives infinity too.")


@mistake_bound.hidden
def certificates(rng: Rng) -> Cases:
    """Boundaries with a positive margin."""
    for n, d in SIZES:
        yield call(*separable(rng, n, d))


@mistake_bound.hidden
def doubtful_certificates(rng: Rng) -> Cases:
    """Margins that are negative or exactly 0, a single example, and short examples with zeros."""
    X, y, w, b = separable(rng, 6, 3)
    yield call(X, -y, w, b)
    yield call(X[:1], y[:1], w, b)
    # With the bias, these weights have length 2, so the 0 stays exact if they are scaled first.
    signs, (first, second) = rng.choice([-1.0, 1.0], 3), whole(rng, 2)
    yield call(signs * [[first, second, -1 - first - second]], y[:1], signs, 1.0)
    X = np.abs(with_origin(rng, 4, 2)) / 16
    yield call(X, np.ones(4, dtype=int), np.abs(sparse(rng, 2)) / 16, 0.25)


with_products = Exercise(
    answers.with_products,
    [
        call(array([[2.0, 3.0, 5.0]])),
        call(CORNERS),
        call(array([[2.0, 3.0, 5.0, -7.0]])),
        call(LINE),
    ],
    forbidden=["sklearn"],
)
with_products.mistake(
    "squares included", "A column was multiplied by itself. Pair different ones.", {"i + 1": "i"}
)
with_products.mistake(
    "neighbours only",
    "Only neighbouring columns were multiplied. Every pair needs a product.",
    {"range(i + 1, d)": "range(i + 1, min(i + 2, d))"},
)
with_products.mistake(
    "ordered by the second column",
    "The right products, in another order. All the pairs with column 0 come first.",
    {"for i in range(d) for j in range(i + 1, d)": "for j in range(d) for i in range(j)"},
)


@with_products.hidden
def wide_tables(rng: Rng) -> Cases:
    """Three columns or more."""
    for shape in [(4, 3), (3, 4), (2, 6)]:
        yield call(rng.normal(size=shape))


@with_products.hidden
def thin_tables(rng: Rng) -> Cases:
    """One or two columns, a single row, zeros, and columns that are alike."""
    for shape in [(3, 1), (5, 2), (1, 3)]:
        yield call(rng.normal(size=shape))
    yield call(with_origin(rng, 4, 4))
    yield call(sparse(rng, 4, 2)[:, [0, 1, 0]] * [1, 0, 1])


train_averaged = Exercise(
    answers.train_averaged,
    [
        call(LINE[::-1], SIDES[::-1], 2),
        call(POINTS, LABELS, 1),
        call(POINTS, LABELS, 5),
        call(CORNERS, XOR, 2),
    ],
    forbidden=["sklearn"],
)
train_averaged.mistake(
    "added before the update",
    "That averages the weights as they stood before each visit. Take them after it.",
    {"total_w / visits": "(total_w - w) / visits", "total_b / visits": "(total_b - b) / visits"},
)
train_averaged.mistake(
    "divided by n",
    "The total runs over every visit in every epoch, so there are more than n terms.",
    {"epochs * len(y)": "len(y)"},
)
train_averaged.mistake(
    "bias not averaged",
    "The weights are averaged, but the bias is the last one. Average it too.",
    {"total_b / visits": "b"},
)
train_averaged.mistake(
    "averaged over mistakes",
    "Only the visits with a mistake were averaged. Weights that survive a visit count again.",
    """
    w, b, held = np.zeros(X.shape[1]), 0.0, []
    for x, label in list(zip(X, y)) * epochs:
        if classify(x[None], w, b)[0] != label:
            w, b = learn_one(x, label, w, b)
            held.append(np.append(w, b))
    mean = np.mean(held, axis=0)
    return mean[:-1], mean[-1]
    """,
)


@train_averaged.hidden
def noisy_data(rng: Rng) -> Cases:
    """Noisy labels, over several epochs."""
    for n, d in SIZES:
        yield call(*noisy(rng, n, d), int(rng.integers(2, 5)))


@train_averaged.hidden
def settled_runs(rng: Rng) -> Cases:
    """Epochs after the last mistake, a single epoch, a single example, and zeros."""
    yield call(POINTS * rng.integers(1, 4), LABELS, 12)
    yield call(*noisy(rng, 7, 1), 1)
    yield call(whole(rng, 1, 3), array([-1]), 3)
    yield call(with_origin(rng, 7, 2), np.resize([1, -1], 7), 3)


ITEMS = array([[3.0, 1.0], [1.0, 2.0], [1.0, 0.0]])
train_ranker = Exercise(
    answers.train_ranker,
    [
        call(ITEMS, array([[0, 1], [1, 2]]), 1),
        call(ITEMS, array([[1, 2], [2, 0], [1, 0]]), 3),
        call(array([[0.25], [0.5]]), array([[1, 0]]), 2),
    ],
)
train_ranker.mistake(
    "ties pass",
    "The weights never leave zero, because a tie was taken for a right answer.",
    {"<= 0": "< 0"},
)
train_ranker.mistake(
    "upside down",
    "That ranks the items in reverse. The first of each pair should score higher.",
    {"X[above] - X[below]": "X[below] - X[above]"},
)
train_ranker.mistake(
    "last weights",
    "Those are the last weights. Return their mean over all the visits.",
    {"total / (epochs * len(pairs))": "w"},
)
train_ranker.mistake(
    "divided by the items",
    "Each epoch visits every pair, so count the pairs and not the items.",
    {"len(pairs)": "len(X)"},
)


@train_ranker.hidden
def comparisons(rng: Rng) -> Cases:
    """Many comparisons, over several epochs."""
    for n, d in SIZES:
        pairs = array([rng.permutation(n)[:2] for _ in range(n + 3)])
        yield call(whole(rng, n, d), pairs, int(rng.integers(2, 5)))


@train_ranker.hidden
def odd_comparisons(rng: Rng) -> Cases:
    """A single pair of small items, pairs that contradict or repeat, and zeros."""
    yield call(whole(rng, 3, 4) / 32, array([[2, 0]]), 3)
    yield call(whole(rng, 4, 3), array([[0, 1], [1, 0], [3, 2]]), 3)
    pairs = array([[0, 1], [2, 0], [0, 1], [3, 4], [1, 3]])
    yield call(with_origin(rng, 4, 2)[[0, 1, 2, 3, 3]], pairs, 3)


pair_accuracy = Exercise(
    answers.pair_accuracy,
    [
        call(array([5.0, 5.0, 1.0]), array([3.0, 2.0, 2.0])),
        call(array([0.1, 0.4, 0.3, 0.9]), array([1.0, 2.0, 3.0, 4.0])),
        call(array([2.0, 2.0]), array([0.0, 1.0])),
    ],
)
pair_accuracy.mistake(
    "ties earn nothing",
    "A pair with equal scores earns half.",
    {" + np.mean(gaps == 0) / 2": ""},
)
pair_accuracy.mistake(
    "ties earn everything",
    "A pair with equal scores was counted as right. It earns only half.",
    {" / 2": ""},
)
pair_accuracy.mistake(
    "divided by all pairs",
    "Pairs whose true values are equal have no right order. Leave them out of the total too.",
    {"return float(": "return len(gaps) / (len(truth) * (len(truth) - 1) / 2) * float("},
)
pair_accuracy.mistake(
    "upside down",
    "That is the share in the wrong order. A higher true value should get a higher score.",
    {"> truth": "< truth"},
)


@pair_accuracy.hidden
def rankings(rng: Rng) -> Cases:
    """Scores and true values that all differ."""
    for n in (6, 11, 18, 31):
        truth = rng.normal(size=n)
        yield call(truth + rng.normal(size=n), truth)


@pair_accuracy.hidden
def tied_rankings(rng: Rng) -> Cases:
    """Equal scores, equal true values, and zeros."""
    yield call(np.ones(4), rng.permutation(4) / 2)
    for n in (7, 12, 25):
        truth = rng.permutation(n) % 3.0
        yield call(truth + rng.integers(3, size=n), truth)
    yield call(sparse(rng, 8) / 8, sparse(rng, 8)[::-1] / 8)


train_multiclass = Exercise(
    answers.train_multiclass,
    [
        call(array([[1.0, 2.0]]), array([2]), 3, 1),
        call(POINTS, array([0, 1, 2, 1]), 3, 3),
        call(array([[1.0], [2.0], [0.0]]), array([1, 0, 1]), 4, 4),
    ],
    forbidden=["sklearn"],
)
train_multiclass.mistake(
    "guess not lowered",
    "The true class was raised, but the class that was wrongly guessed must be lowered too.",
    {"W[guess] - x, b[guess] - 1": "W[guess], b[guess]"},
)
train_multiclass.mistake(
    "every other class lowered",
    "All the wrong classes were lowered. Only the one that was guessed is to blame.",
    {
        "W[guess], b[guess] = W[guess] - x, b[guess] - 1": "W, b = W - x, b - 1",
        "+ x, b[label] + 1": "+ 2 * x, b[label] + 2",
    },
)
train_multiclass.mistake(
    "biases never updated",
    "The biases are still 0. Each moves by 1 when its row of weights moves.",
    {"b[label] + 1": "b[label]", "b[guess] - 1": "b[guess]"},
)
train_multiclass.mistake(
    "tie to the last class",
    "When the top scores are equal, the guess is the lowest of those classes.",
    {"np.argmax(x @ W.T + b)": "k - 1 - np.argmax((x @ W.T + b)[::-1])"},
)


@train_multiclass.hidden
def several_classes(rng: Rng) -> Cases:
    """Several classes and epochs."""
    for n, d, k in [(9, 2, 3), (14, 5, 4), (20, 1, 5)]:
        yield call(whole(rng, n, d), rng.permutation(n) % k, k, int(rng.integers(2, 5)))


@train_multiclass.hidden
def few_classes(rng: Rng) -> Cases:
    """Two classes, classes that never occur, a single epoch, and zeros."""
    yield call(whole(rng, 8, 3), rng.permutation(8) % 2, 2, 3)
    yield call(whole(rng, 6, 2), 1 + rng.permutation(6) % 2, 5, 1)
    yield call(with_origin(rng, 7, 2), np.arange(7) % 3, 3, 3)


def fit_then_inspect(fit: Any, X: Any, y: Any, epochs: int) -> Any:
    """the weights and bias of fit_library_averaged({X}, {y}, {epochs})"""
    from sklearn.linear_model import SGDClassifier

    model = fit(X, y, epochs)
    if not isinstance(model, SGDClassifier):
        raise TypeError("fit_library_averaged must return an SGDClassifier")
    return model.coef_[0], model.intercept_[0]


TANGLE = array([[2.3, 1.1], [0.7, -1.9], [1.3, 2.9], [-1.7, 0.6]]), array([-1, 1, 1, -1])
fit_library_averaged = Exercise(
    answers.fit_library_averaged,
    [
        call(array([[2.0], [1.0]]), array([-1, 1]), 1),
        call(*TANGLE, 2),
        call(array([[0.3], [0.9], [-0.4]]), array([-1, 1, -1]), 20),
        call(array([[2.0, 0.0], [0.7, 1.3]]), array([-1, 1]), 2),
    ],
    driver=fit_then_inspect,
)
fit_library_averaged.mistake(
    "hinge loss",
    "The default loss is a support vector machine's. It also updates when it is narrowly right.",
    {'loss="perceptron",': ""},
)
fit_library_averaged.mistake(
    "default penalty",
    "Nearly. By default the library shrinks the weights a little at every visit, and we do not.",
    {"penalty=None,": ""},
)
fit_library_averaged.mistake(
    "default learning rate",
    "By default the library starts with large steps and makes them smaller. Ours never change.",
    {'learning_rate="constant",': ""},
)
fit_library_averaged.mistake(
    "last weights", "Those are the last weights, not their mean.", {"average=True,": ""}
)
fit_library_averaged.mistake(
    "shuffled",
    "By default the library shuffles the examples before each epoch. A seed does not stop that.",
    {"shuffle=False": "random_state=0"},
)
fit_library_averaged.mistake(
    "stopped early",
    "Short runs are right, but a long one ended too soon. Compare the model's `n_iter_` with the "
    "epochs that you asked for.",
    {
        "tol=None,": "",
        "return model.fit(X, y)": (
            "return model.set_params(tol=1e-3 if epochs > 10 else None).fit(X, y)"
        ),
    },
)


@fit_library_averaged.hidden
def short_and_long_runs(rng: Rng) -> Cases:
    """Short runs on noisy labels, and a long one on separable examples."""
    for n, d, epochs in [(8, 2, 1), (20, 4, 3)]:
        yield call(rng.normal(size=(n, d)), np.resize([-1, 1], n), epochs)
    y = np.resize([-1, 1], 12)
    yield call(rng.uniform(-0.3, 0.3, (12, 3)) + 0.4 * y[:, None], y, 30)


@fit_library_averaged.hidden
def features_of_zero(rng: Rng) -> Cases:
    """Features that are exactly 0."""
    for n, epochs in [(6, 1), (9, 3)]:
        X = rng.normal(size=(n, 3))  # The last column keeps every later score away from 0.
        X[::2, 0] = X[1::3, 1] = 0
        yield call(X, np.resize([-1, 1], n), epochs)


def judged(rng: Rng, n: int, d: int, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Items, every comparison of them by a value that the features do not predict, and folds."""
    truth = rng.permutation(n)
    pairs = rng.permutation(np.argwhere(truth[:, None] > truth))
    return rng.normal(size=(n, d)), pairs, rng.permutation(np.arange(n) % k)


SIX_IN_ORDER = np.argwhere(np.arange(6)[:, None] < np.arange(6))
SIX = array([[3.0, -2.0], [-1.0, 2.0], [2.0, 3.0], [-3.0, -1.0], [1.0, -3.0], [0.0, 1.0]])
cross_validate_ranker = Exercise(
    answers.cross_validate_ranker,
    [
        call(SIX, SIX_IN_ORDER, array([0, 1, 1, 0, 0, 1]), 1),
        call(SIX, SIX_IN_ORDER, array([0, 0, 1, 1, 2, 2]), 1),
        call(
            array([[1.0], [3.0], [0.0], [0.0]]),
            array([[2, 0], [0, 1], [2, 3], [1, 3]]),
            array([0, 0, 1, 1]),
            2,
        ),
        call(
            array([[1.0], [0.0], [2.0], [9.0]]),
            array([[1, 3], [0, 1], [3, 2]]),
            array([0, 0, 1, 1]),
            1,
        ),
    ],
)
cross_validate_ranker.bug(
    """
    accuracies = []
    for fold in range(folds.max() + 1):
        # A comparison belongs to the fold if both of its items do.
        held_out = (folds[pairs] == fold).all(axis=1)
        # No comparison is used both for training and for testing.
        training, testing = pairs[~held_out], pairs[held_out]
        w = train_ranker(X, training, epochs)
        scores = X @ w
        above, below = testing.T
        accuracies.append(np.mean(scores[above] > scores[below]))
    return np.array(accuracies)
    """
)
cross_validate_ranker.mistake(
    "mixed comparisons tested",
    "The training is fair now. But some test comparisons include an item that the ranker knows.",
    {"inside.all(axis=1)": "inside.any(axis=1)"},
)
cross_validate_ranker.mistake(
    "only the upper item checked",
    "The ranker still meets the fold's items, whenever they lose a comparison.",
    {"~inside.any(axis=1)": "~inside[:, 0]"},
)
cross_validate_ranker.mistake(
    "only the lower item checked",
    "The ranker still meets the fold's items, whenever they win a comparison.",
    {"~inside.any(axis=1)": "~inside[:, 1]"},
)
cross_validate_ranker.mistake(
    "trained on the fold",
    "The ranker now learns from the very comparisons that it is tested on.",
    {"~inside.any(axis=1)": "inside.all(axis=1)"},
)


@cross_validate_ranker.hidden
def many_features(rng: Rng) -> Cases:
    """Several folds, and features that predict nothing."""
    for n, d, k, epochs in [(18, 25, 3, 2), (24, 10, 4, 1), (20, 30, 3, 3)]:
        yield call(*judged(rng, n, d, k), epochs)


@cross_validate_ranker.hidden
def tied_items(rng: Rng) -> Cases:
    """Two folds, and items whose scores tie."""
    for n in (16, 22):
        X, pairs, folds = judged(rng, n, 20, 2)
        X[:4] = 0
        yield call(X, pairs, folds, 2)


def public_letters() -> Any:
    """The split that the notebook loads."""
    from coursekit.data import letters

    return letters.split()


read_letters = Scored(
    answers.read_letters,
    public_letters,
    metrics.accuracy,
    top="better features, and better training too",
    forbidden=["sklearn"],
)
read_letters.baseline(
    "the commonest letter", 0, "return np.full(len(X_new), np.bincount(y).argmax())"
)
read_letters.baseline(
    "the perceptron on the given columns, rescaled",
    0.3,
    """
    known, wanted = ((S - X.mean(axis=0)) / X.std(axis=0) for S in (X, X_new))
    W, b, _ = train_multiclass(known, y, 26, 3)
    return np.argmax(wanted @ W.T + b, axis=1)
    """,
)
read_letters.baseline(
    "the perceptron on better, well-scaled features",
    0.7,
    """
    known, wanted = (with_products((S - X.mean(axis=0)) / X.std(axis=0)) for S in (X, X_new))
    W, b, _ = train_multiclass(known, y, 26, 20)
    return np.argmax(wanted @ W.T + b, axis=1)
    """,
)


@read_letters.hidden
def hidden_letters(rng: Rng) -> Any:
    """Public letters to learn from, and letters that only the grader has."""
    training = sample(rng, 8000, *letters.read())
    return *training, *sample(rng, 5000, *letters.read(HIDDEN / "letters.csv.gz"))
