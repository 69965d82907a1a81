"""Tests of 04-hypothesis-spaces."""

from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy import array

from course_utils.authoring import Cases, Exercise, Rng, Scored, call, metrics, sample
from course_utils.reference import hypothesis_spaces as answers
from coursekit.data import endgames

from .data import HIDDEN


def bits(rng: Rng, *shape: int, ones: float = 0.5) -> np.ndarray:
    return (rng.random(shape) < ones).astype(int)


def some(rng: Rng, total: int, count: int) -> list[int]:
    """Different indices, in no order."""
    return rng.permutation(total)[:count].tolist()


def cube(rng: Rng, d: int) -> np.ndarray:
    """Every input of d bits, shuffled."""
    return rng.permutation(answers.all_inputs(d))


def word(rng: Rng, length: int) -> str:
    """Small letters, all different."""
    return "".join(ascii_lowercase[i] for i in some(rng, 26, length))


NO_LABELS = np.zeros(0, dtype=int)
AS_FLOATS = "The same zeros and ones, as floats."
ROWS = array([[1, 0, 1], [1, 1, 0], [0, 0, 0], [1, 1, 1]])
SQUARE = array([[0, 0], [0, 1], [1, 0], [1, 1]])
TABLE = array([[0, 0, 1], [0, 1, 1], [1, 1, 1]])
WIDE = array([[0, 0, 1, 1], [0, 1, 1, 0], [1, 1, 0, 0], [0, 1, 0, 0], [1, 0, 1, 1]])

COLOURS = ["red", "green", "blue"]
one_hot = Exercise(
    answers.one_hot,
    [call("green", COLOURS), call("a", "abcd"), call("pink", COLOURS), call("an", ["ant", "an"])],
)
one_hot.mistake(
    "unknown value raises",
    "`index` raises an error for a value that is not there. That value should give all zeros.",
    "return np.eye(len(options), dtype=int)[options.index(value)]",
)
one_hot.mistake(
    "options sorted",
    "The options were put in alphabetical order. Keep the order in which they came.",
    {"in options": "in sorted(options)"},
)
one_hot.mistake(
    "part of an option",
    "Between two strings, `in` asks whether one is part of the other. They must be equal.",
    {"option == value": "value in option"},
)


@one_hot.hidden
def known_values(rng: Rng) -> Cases:
    """A value among letters or words."""
    for count in (3, 8, 26):
        letters = word(rng, count)
        yield call(letters[rng.integers(count)], letters)
        yield call(letters[:2], [letters[: i + 1] for i in some(rng, count, count)])


@one_hot.hidden
def unknown_values(rng: Rng) -> Cases:
    """A value that is not an option, and a single option."""
    letters = word(rng, 6)
    yield call(letters[0], letters[1:])
    yield call(letters[:2], [letters[:3], letters[3:]])
    yield call(letters, [letters])


def places_of_ones(vector: Any, *case: Any) -> Any:
    """The shape, and the value at each place that is not 0"""
    vector = np.asarray(vector, dtype=float)
    return vector.shape, {int(i): float(vector.flat[i]) for i in np.flatnonzero(vector)}


name_features = Exercise(
    answers.name_features,
    [call("Bea Roz"), call("ada"), call("AL"), call("O'Dell Jr.")],
    view=places_of_ones,
)
name_features.mistake(
    "capitals not lowered",
    "A capital letter is not among a to z, so its template came out as zeros. Lower it first.",
    {"name.lower()": "name"},
)
name_features.mistake(
    "stacked",
    "The three vectors are the rows of a table. Join them end to end into one vector.",
    {"np.concatenate": "np.array"},
)
name_features.mistake(
    "added",
    "The three vectors were added, which forgets where each letter stood. Join them end to end.",
    {"np.concatenate": "sum"},
)
name_features.mistake(
    "counted from 1",
    "Python counts from 0, so the first character is at index 0 and the second at index 1.",
    {"(0, 1, -1)": "(1, 2, -1)"},
)


@name_features.hidden
def names(rng: Rng) -> Cases:
    """A first name and a surname."""
    for length in (7, 9, 12, 15):
        letters = word(rng, length)
        yield call(f"{letters[:4]} {letters[4:]}".title())


@name_features.hidden
def odd_names(rng: Rng) -> Cases:
    """Two letters, all capitals, characters that are not letters, and a or z repeated."""
    letters = word(rng, 7)
    yield call(letters[:2])
    yield call(letters.upper())
    yield call(f"{letters[0]}'{letters[1:]}.")
    yield call(f"Aa{letters}a")
    yield call(f"Zz{letters}z")


all_inputs = Exercise(answers.all_inputs, [call(2), call(1), call(3)])
all_inputs.mistake(
    "first column fastest",
    "Every row is there, with its bits in reverse. The last column should change fastest.",
    {"row + [bit]": "[bit] + row"},
)
all_inputs.mistake(
    "counted down",
    "The rows run backwards. The first row is all zeros.",
    {"(0, 1)": "(1, 0)"},
)
all_inputs.mistake(
    "2d rows",
    "That has 2 times d rows. Each new feature doubles the count, which makes 2 to the power d.",
    {"np.array(rows)": "np.array(rows[: 2 * d])"},
)


@all_inputs.hidden
def several_features(rng: Rng) -> Cases:
    """Four features or more."""
    yield call(4)
    yield call(int(rng.integers(5, 8)))


@all_inputs.hidden
def few_features(rng: Rng) -> Cases:
    """One feature, and three."""
    yield call(1)
    yield call(3)


count_consistent = Exercise(
    answers.count_consistent,
    [
        call(array([[0, 0, 1], [0, 1, 0], [1, 1, 0], [1, 1, 1]]), array([0, 1, 1, 0])),
        call(array([[0, 1], [1, 1], [0, 1]]), array([1, 0, 1])),
        call(array([[0, 1], [1, 1], [0, 1]]), array([1, 0, 0])),
        call(SQUARE, array([0, 1, 1, 0])),
    ],
    rtol=0,
)
count_consistent.mistake(
    "repeats counted",
    "A repeated example fills no new row of the truth table. Count the different inputs.",
    {"- len(inputs)": "- len(X)"},
)
count_consistent.mistake(
    "contradiction missed",
    "One input has both labels here, and no function can give it both.",
    "return 2 ** (2 ** X.shape[1] - len({tuple(row) for row in X}))",
)
count_consistent.mistake(
    "blanks for functions",
    "That is the number of blank rows. Each of them can be filled in two ways.",
    {"return 2 ** (": "return ("},
)


@count_consistent.hidden
def different_inputs(rng: Rng) -> Cases:
    """Examples whose inputs all differ."""
    for n, d in [(rng.integers(1, 4), 3), (rng.integers(2, 9), 4), (rng.integers(9, 20), 5)]:
        yield call(cube(rng, d)[:n], bits(rng, int(n)))


@count_consistent.hidden
def repeated_inputs(rng: Rng) -> Cases:
    """Repeats, contradictions and a full truth table."""
    X, y = cube(rng, 4)[:6], bits(rng, 6)
    again = [0, 1, 2, 1, 3, 4, 5, 1, 3]
    yield call(X[again], y[again])
    yield call(X[[*again, 2]], np.append(y[again], 1 - y[2]))
    yield call(cube(rng, 3), bits(rng, 8))


conjunction = Exercise(
    answers.conjunction, [call(ROWS, [0, 2]), call(ROWS, [1]), call(ROWS, []), call(ROWS, [0])]
)
conjunction.mistake(
    "or for and",
    "That says 1 when any of the columns is 1. A conjunction needs all of them.",
    {".all(": ".any("},
)
conjunction.mistake(
    "empty conjunction false",
    "With no columns there is no condition that a row could fail, so every row gets 1.",
    {".astype(int)": ".astype(int) * (len(columns) > 0)"},
)
conjunction.mistake(
    "wrong axis",
    "That has an answer for each column. Work along each row, to get one for each example.",
    {"axis=1": "axis=0"},
)
conjunction.equivalent("astype(None)", AS_FLOATS)


@conjunction.hidden
def conjunctions(rng: Rng) -> Cases:
    """Two columns or more."""
    for d, count in [(3, 2), (4, 2), (5, 3)]:
        yield call(cube(rng, d), some(rng, d, count))


@conjunction.hidden
def extreme_conjunctions(rng: Rng) -> Cases:
    """No columns, one column, every column, and a single example."""
    for count in (0, 1, 3):
        yield call(cube(rng, 3), some(rng, 3, count))
    yield call(bits(rng, 1, 4), some(rng, 4, 2))
    yield call(cube(rng, 3), [0])


first_counterexample = Exercise(
    answers.first_counterexample,
    [
        call(array([1, 0, 0, 1]), array([1, 0, 1, 0])),
        call(array([1, 1]), array([0, 1])),
        call(array([0, 1, 1]), array([0, 1, 1])),
    ],
)
first_counterexample.mistake(
    "0 when all agree",
    "With no counterexample that gives 0, which would blame the first example. Return None.",
    "return int(np.argmax(predicted != y))",
)
first_counterexample.mistake(
    "last for first",
    "That is the last counterexample. Stop at the first.",
    {"range(len(y))": "reversed(range(len(y)))"},
)
first_counterexample.mistake(
    "gave up after one example",
    "Only the first example was examined. Return None after the loop, and not inside it.",
    {"    return None": "        return None"},
)


@first_counterexample.hidden
def wrong_rules(rng: Rng) -> Cases:
    """Several counterexamples."""
    for first in (rng.integers(1, 4), rng.integers(4, 8), rng.integers(8, 12)):
        y = bits(rng, 14)
        yield call(y ^ np.isin(np.arange(14), [int(first), 12]), y)


@first_counterexample.hidden
def nearly_right_rules(rng: Rng) -> Cases:
    """No counterexample, or one at either end."""
    y = bits(rng, int(rng.integers(4, 9)))
    for place in (-1, 0, len(y) - 1):
        yield call(y ^ (np.arange(len(y)) == place), y)


fit_conjunction = Exercise(
    answers.fit_conjunction,
    [
        call(array([[1, 1, 1], [1, 0, 1], [0, 1, 1]]), array([1, 1, 0])),
        call(array([[1, 0, 0], [0, 1, 0]]), array([1, 1])),
        call(array([[1, 0], [0, 0]]), array([0, 0])),
        call(array([[1, 0], [0, 1]]), array([1, 0])),
    ],
)
fit_conjunction.mistake(
    "negatives used",
    "Negative examples crossed out columns too. Only a positive one proves a column needless.",
    {"X[y == 1]": "X"},
)
fit_conjunction.mistake(
    "any positive",
    "Those columns are 1 in some positive example. A column stays only if it is 1 in them all.",
    {".all(": ".any("},
)
fit_conjunction.mistake(
    "mask for indices",
    "That is a true or false for every column. Return the indices of the true ones.",
    "return X[y == 1].all(axis=0).tolist()",
)
fit_conjunction.mistake(
    "labels as indices",
    "`X[y]` picks rows 0 and 1 over and over. To pick the positive rows, use a true-or-false mask.",
    {"y == 1": "y"},
)


@fit_conjunction.hidden
def hidden_conjunctions(rng: Rng) -> Cases:
    """Examples that a conjunction labelled."""
    for d, count in [(4, 1), (5, 2), (5, 3), (6, 2)]:
        X = cube(rng, d)[:-1]
        yield call(X, answers.conjunction(X, some(rng, d, count)))


@fit_conjunction.hidden
def few_positives(rng: Rng) -> Cases:
    """No positive example, just one, and one column left or none."""
    yield call(bits(rng, 3, 5), np.zeros(3, dtype=int))
    yield call(bits(rng, 4, 9), array([0, 0, 1, 0]))
    yield call(cube(rng, 3), np.ones(8, dtype=int))
    yield call(np.vstack([np.eye(5, dtype=int)[0], bits(rng, 3, 5)]), array([1, 0, 0, 0]))


at_least = Exercise(
    answers.at_least,
    [
        call(ROWS, 2, [0, 1, 2]),
        call(ROWS, 1, [1, 2]),
        call(ROWS, 2, [2, 0]),
        call(ROWS, 0, [1]),
        call(ROWS, 1, [0]),
    ],
)
at_least.mistake("more than m", "Exactly m is enough to count as at least m.", {">=": ">"})
at_least.mistake("exactly m", "A row with more than m ones passes too.", {">=": "=="})
at_least.mistake(
    "every column counted",
    "The ones were counted across the whole row. Count only in the given columns.",
    {"X[:, columns]": "X"},
)
at_least.equivalent("astype(None)", AS_FLOATS)


@at_least.hidden
def m_of_n_rules(rng: Rng) -> Cases:
    """Rules that need some of their columns."""
    for d, m, count in [(4, 2, 3), (5, 2, 4), (5, 3, 4)]:
        yield call(cube(rng, d), m, some(rng, d, count))


@at_least.hidden
def extreme_rules(rng: Rng) -> Cases:
    """Rules that need none, one or all of their columns."""
    for m in (0, 1, 3):
        yield call(cube(rng, 4), m, some(rng, 4, 3))
    yield call(cube(rng, 3), 1, [0])


def lessons(rng: Rng) -> Cases:
    """Hypotheses, and examples that at least one of them fits."""
    for rows, inputs, count in [(12, 5, 2), (24, 6, 3), (30, 8, 2), (20, 7, 3)]:
        H, seen = bits(rng, rows, inputs), some(rng, inputs, count)
        yield call(H, seen, H[rng.integers(rows), seen])


def extreme_lessons(rng: Rng) -> Cases:
    """Examples that leave every hypothesis, one, and none, and a lone example."""
    H, seen = cube(rng, 4), some(rng, 4, 4)
    yield call(H[:5], [], NO_LABELS)
    yield call(H[:7], seen, H[rng.integers(7), seen])
    yield call(H[:7], seen, H[7, seen])
    # A lone index of 0, or a lone row of zeros, is easily taken for nothing at all.
    yield call(H[:7], seen, H[0, seen])
    yield call(rng.permutation(answers.all_inputs(4)[:7]), seen, np.zeros(4, dtype=int))
    yield call(H[:9], [0], array([0]))


LESSONS = [
    call(TABLE, [2, 0], array([1, 0])),
    call(WIDE, [0], array([0])),
    call(WIDE, [3, 2], array([0, 1])),
    call(WIDE, [0, 1, 2], array([1, 1, 1])),
    call(TABLE, [], NO_LABELS),
    call(SQUARE, [1, 0], array([0, 0])),
]
version_space = Exercise(answers.version_space, LESSONS)
version_space.mistake(
    "one example is enough",
    "Those hypotheses agree with some example. To survive, one must agree with them all.",
    {".all(": ".any("},
)
version_space.mistake(
    "first columns",
    "The labels were compared with the first columns of H. `seen` says which columns they are for.",
    {"H[:, seen]": "H[:, : len(y)]"},
)
version_space.mistake(
    "rows for indices",
    "Those are the surviving rows themselves. Return their indices.",
    "return H[(H[:, seen] == y).all(axis=1)]",
)


@version_space.hidden
def several_survivors(rng: Rng) -> Cases:
    """A few examples, in no order."""
    yield from lessons(rng)


@version_space.hidden
def all_or_none(rng: Rng) -> Cases:
    """No examples or one, and one survivor or none, in the first row or elsewhere."""
    yield from extreme_lessons(rng)


threshold = Exercise(
    answers.threshold,
    [
        call(SQUARE, array([2.0, -1.0]), -1.0),
        call(SQUARE, array([1.0, 1.0]), -1.5),
        call(ROWS, array([-1.0, 0.5, 0.0]), 0.75),
    ],
)
threshold.mistake("0 is negative", "A score of exactly 0 gets the label 1.", {">=": ">"})
threshold.mistake(
    "bias as a threshold",
    "The weighted sum was compared with b. Add b to it, and compare the total with 0.",
    {"+ b >= 0": ">= b"},
)
threshold.mistake("scores for labels", "Those are the scores, not yet labels.", "return X @ w + b")
threshold.equivalent("astype(None)", AS_FLOATS)


@threshold.hidden
def clear_scores(rng: Rng) -> Cases:
    """Scores on both sides of 0."""
    for d in (2, 3, 4, 5):
        w = rng.choice([-3.0, -2.0, -1.0, 1.0, 2.0, 3.0], d)
        yield call(cube(rng, d), w, 0.25 - w[0])


@threshold.hidden
def zero_scores(rng: Rng) -> Cases:
    """Scores, weights and biases of exactly 0."""
    for d in (1, 3, 4):
        w = rng.integers(1, 4, d).astype(float)
        yield call(cube(rng, d), w, -w[0])
    yield call(cube(rng, 3), rng.permutation([0.0, 0.25, -0.25]), 0.0)
    yield call(cube(rng, 2), np.zeros(2), 0.0)


def labels_given(result: Any, X: np.ndarray, y: np.ndarray) -> Any:
    """The list of labels that these weights and bias give to X (or None)"""
    if result is None:
        return None
    w, b = result
    scores = np.dot(X, np.asarray(w, dtype=float)) + float(b)
    return [{True: 1, False: 0}[score >= 0] for score in np.asarray_chkfinite(scores)]


separate = Exercise(
    answers.separate,
    [
        call(SQUARE, array([0, 0, 0, 1])),
        call(array([[0], [1]]), array([1, 0])),
        call(SQUARE, array([0, 1, 1, 0])),
        call(SQUARE, array([1, 0, 1, 1])),
        call(ROWS, array([0, 0, 0, 0])),
        call(SQUARE, array([1, 1, 1, 1])),
    ],
    view=labels_given,
)
separate.mistake(
    "default bounds",
    "No solution was found where one exists. By default `linprog` keeps every unknown at 0 or "
    "above, so check its bounds. Check too that the signs are -1 and +1, and not the labels.",
    {", bounds=(None, None)": ""},
)
separate.mistake(
    "inequality reversed",
    "Every label comes out reversed. `linprog` wants 'at most', so negate both sides.",
    {"-signs": "signs"},
)
separate.mistake(
    "no margin",
    "All zeros meet those constraints. Ask for a signed score of at least 1, not at least 0.",
    {"-np.ones(n)": "np.zeros(n)"},
)
separate.mistake(
    "no bias",
    "Without a bias every cut passes through the origin. Give each row of A a last entry for it.",
    {"np.ones(n)])": "np.zeros(n)])"},
)
separate.equivalent("3 * y - 1", "Any positive margin separates the same examples.")


@separate.hidden
def truth_tables(rng: Rng) -> Cases:
    """Whole truth tables, with and without a threshold function."""
    for d in (3, 4):
        X, w = cube(rng, d), rng.permutation([-1, 2, -3, 1][:d])
        yield call(X, answers.threshold(X, w, -1.5))
    yield call(X, X[:, some(rng, 4, 2)].sum(axis=1) % 2)


@separate.hidden
def odd_tables(rng: Rng) -> Cases:
    """One label for all, a contradiction, and a part of a table."""
    X = cube(rng, 4)
    yield call(X[:3], np.zeros(3, dtype=int))
    yield call(X[[0, 1, 0]], array([1, 1, 0]))
    yield call(X[:10], 1 - answers.at_least(X[:10], 2, some(rng, 4, 3)))
    yield call(X[:3], np.ones(3, dtype=int))


RIVALS = array([[1, 0, 1], [1, 0, 0], [0, 1, 0]])
simplest_good = Exercise(
    answers.simplest_good,
    [
        call(RIVALS, array([1, 0, 1]), array([3, 2, 1]), 1),
        call(RIVALS, array([1, 0, 0]), array([2, 2, 1]), 1),
        call(RIVALS, array([1, 1, 0]), array([3, 2, 2]), 2),
        call(RIVALS, array([0, 0, 1]), array([1, 2, 3]), 0),
        call(RIVALS, array([0, 1, 0]), array([1, 2, 3]), 0),
        call(RIVALS, array([1, 0, 1]), array([3, 2, 1]), 0),
    ],
)
simplest_good.mistake(
    "errors before size",
    "That is the most accurate hypothesis. Among those that are good enough, size comes first.",
    {"sizes[h], errors[h]": "errors[h], sizes[h]"},
)
simplest_good.mistake(
    "allowance not reached",
    "A hypothesis with exactly `allowed` errors is good enough.",
    {"<=": "<"},
)
simplest_good.mistake(
    "ties ignore errors",
    "Two good hypotheses have the same size here. The one with fewer errors should win.",
    {"(sizes[h], errors[h])": "sizes[h]"},
)


def with_errors(rng: Rng, errors: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Predictions that make these numbers of errors, and the labels."""
    y = bits(rng, 9)
    return array([y ^ (rng.permutation(9) < count) for count in errors]), y


@simplest_good.hidden
def trade_offs(rng: Rng) -> Cases:
    """Larger hypotheses that make fewer errors."""
    order = rng.permutation(7)
    for allowed in (1, 3, 4):
        yield call(*with_errors(rng, order.tolist()), 8 - order, allowed)


@simplest_good.hidden
def ties(rng: Rng) -> Cases:
    """Equal sizes, equal errors, a size of 0, and only the first or nothing good enough."""
    for size in rng.integers(2, 5, 2):
        yield call(*with_errors(rng, [5, 3, 2, 0, 2]), size + array([-1, 0, 0, 1, 0]), 3)
    yield call(*with_errors(rng, [1, 1, 1]), np.full(3, 2), 2)
    yield call(*with_errors(rng, [3, 2, 4]), rng.integers(1, 5, 3), 1)
    yield call(*with_errors(rng, [0, 2, 1]), array([3, 1, 2]), 0)
    yield call(*with_errors(rng, [0, 2, 1]), array([2, 0, 1]), 2)


vote = Exercise(answers.vote, LESSONS)
vote.mistake(
    "everyone votes",
    "Every hypothesis voted. Those that contradict an example have no vote.",
    "return H.mean(axis=0)",
)
vote.mistake(
    "share of the whole space",
    "The votes were divided by the size of the whole space. Divide by the number of survivors.",
    {"survivors.mean(axis=0)": "survivors.sum(axis=0) / len(H)"},
)
vote.mistake(
    "no survivors",
    "No hypothesis fits here, and the mean of nothing is NaN. That case needs its own answer.",
    "return H[version_space(H, seen, y)].mean(axis=0)",
)


@vote.hidden
def several_voters(rng: Rng) -> Cases:
    """A few examples, in no order."""
    yield from lessons(rng)


@vote.hidden
def few_voters(rng: Rng) -> Cases:
    """No examples or one, and one survivor or none, in the first row or elsewhere."""
    yield from extreme_lessons(rng)


unseen_accuracy = Exercise(
    answers.unseen_accuracy,
    [
        call(TABLE, [0], array([0, 1, 1])),
        call(WIDE, [0], array([0, 1, 1, 1])),
        call(WIDE, [3], array([0, 1, 0, 0])),
        call(WIDE, [2, 0, 1], array([1, 1, 1, 0])),
        call(TABLE, [1], array([0, 0, 1])),
    ],
)
unseen_accuracy.mistake(
    "seen inputs scored",
    "The seen inputs were scored too. They show memory and not learning, so leave them out.",
    {"np.delete(credit, seen)": "credit"},
)
unseen_accuracy.mistake(
    "ties called 1",
    "A tied vote was read as a 1. It is a coin toss, and counts as half right.",
    {"np.where(shares == 0.5, 0.5, (shares > 0.5) == target)": "(shares >= 0.5) == target"},
)
unseen_accuracy.mistake(
    "shares for decisions",
    "That gives credit in proportion to the vote. A majority, however slim, is all right or wrong.",
    {"np.where(shares == 0.5, 0.5, (shares > 0.5) == target)": "1 - np.abs(shares - target)"},
)
unseen_accuracy.equivalent("0.5, (shares >= 0.5)", "A share of exactly 0.5 is settled before this.")


@unseen_accuracy.hidden
def targets(rng: Rng) -> Cases:
    """Targets inside and outside the space."""
    for inputs, count in [(7, 2), (9, 2), (12, 3), (13, 2), (15, 2), (19, 2)]:
        H = bits(rng, 25, inputs)
        yield call(H, some(rng, inputs, count), H[0] if inputs % 3 else bits(rng, inputs))


@unseen_accuracy.hidden
def tied_votes(rng: Rng) -> Cases:
    """Tied votes, and one hypothesis that fits or none."""
    H = bits(rng, 2, 7)
    H[1] = H[0] ^ (np.arange(7) < 3)
    yield call(H, [5], H[0])
    yield call(H, [6, 4], 1 - H[0])
    yield call(H, [4, 0], H[1])
    yield call(H, [0], H[0])


def fit_then_transform(fit: Any, examples: Any, options: Any, new: Any) -> Any:
    """fit_encoder({examples}, {options}).transform({new})"""
    from scipy.sparse import issparse
    from sklearn.base import BaseEstimator

    encoder = fit(examples, options)
    if not isinstance(encoder, BaseEstimator):
        raise TypeError("fit_encoder must return a scikit-learn encoder")
    encoded = encoder.transform(new)
    return "a sparse matrix" if issparse(encoded) else encoded


SIZE_OPTIONS = ["small", "big"]
fit_encoder = Exercise(
    answers.fit_encoder,
    [
        call([["a"], ["b"]], [["a", "b"]], [["b"], ["a"]]),
        call([["red"], ["blue"]], [COLOURS], [["red"], ["blue"]]),
        call([["red", "big"]], [COLOURS, SIZE_OPTIONS], [["green", "big"], ["pink", "small"]]),
    ],
    driver=fit_then_transform,
)
fit_encoder.mistake(
    "sparse result",
    "By default the encoder stores only the places of the ones. Ask it for an ordinary array.",
    {", sparse_output=False": ""},
)
fit_encoder.mistake(
    "options taken from the examples",
    "The encoder made its own list of options: those in the examples, in alphabetical order.",
    {"categories=options, ": ""},
)
fit_encoder.mistake(
    "options sorted",
    "The columns are in alphabetical order. Keep the order in which the options are given.",
    {"categories=options": "categories=[sorted(each) for each in options]"},
)
fit_encoder.mistake(
    "unknown value raises",
    "By default the encoder refuses a value that is not an option. Ours becomes all zeros.",
    {' handle_unknown="ignore",': ""},
)


def choices(rng: Rng, n: int, options: list[list[str]]) -> list[list[str]]:
    """Examples with one of the options for each template."""
    return [[str(rng.choice(each)) for each in options] for _ in range(n)]


@fit_encoder.hidden
def planned_values(rng: Rng) -> Cases:
    """Several templates, with options that the examples do not all show."""
    for sizes in [(5,), (4, 2), (3, 6, 4)]:
        options = [list(word(rng, size)) for size in sizes]
        yield call(choices(rng, 2, options), options, choices(rng, 6, options))


@fit_encoder.hidden
def unplanned_values(rng: Rng) -> Cases:
    """Values that are not among the options."""
    for sizes in [(3, 4), (2, 5, 3)]:
        options = [list(word(rng, size)) for size in sizes]
        odd = ["?", *choices(rng, 1, options)[0][1:]]
        yield call([odd, *choices(rng, 3, options)], options, [odd, ["!"] * len(sizes)])


proved_labels = Exercise(
    answers.proved_labels,
    [
        call(
            array([[1, 1, 0], [0, 1, 1]]), array([1, 0]), array([[1, 1, 1], [0, 1, 0], [1, 0, 0]])
        ),
        call(array([[1, 1], [0, 0]]), array([1, 0]), SQUARE),
        call(array([[1, 1, 0]]), array([0]), ROWS),
        call(array([[1, 0]]), array([1]), SQUARE),
    ],
)
proved_labels.bug(
    """
    # The version space runs from the strictest consistent rule to the loosest.
    strictest = fit_conjunction(X, y)

    # The loosest keeps only the conditions that it needs to reject every negative.
    loosest, negatives = [], X[y == 0]
    while len(negatives) > 0:
        column = min(strictest, key=lambda j: negatives[:, j].sum())
        loosest.append(column)
        negatives = negatives[negatives[:, column] == 1]

    labels = np.full(len(X_new), -1)
    labels[np.asarray(conjunction(X_new, strictest)) == 1] = 1  # Even the strictest accepts these.
    labels[np.asarray(conjunction(X_new, loosest)) == 0] = 0  # Even the loosest rejects these.
    return labels
    """
)
proved_labels.mistake(
    "the strictest rule decides",
    "Whatever the strictest rule rejects is called 0. A looser one may fit too, and accept it.",
    {"labels.append(-1)": "labels.append(0)"},
)
proved_labels.mistake(
    "never rejects",
    "No row is ever called 0. That is safe, but the examples do rule some rows out.",
    {"labels.append(0)": "labels.append(-1)"},
)
proved_labels.mistake(
    "rejects only what it has seen",
    "Only the negative examples themselves are called 0. They rule out other rows too.",
    {"conjunction(X[y == 0], kept).any()": "(X[y == 0] == row).all(axis=1).any()"},
)
proved_labels.mistake(
    "only conditions that every rule has",
    "Every consistent rule can reject a row, even if each does so for a different reason.",
    {
        "conjunction(X[y == 0], kept).any()": (
            "any(conjunction(X[y == 0], [j for j in strictest if j != c]).any()"
            " for c in strictest if not row[c])"
        )
    },
)


def few_examples(rng: Rng, d: int, positives: int, negatives: int) -> tuple[np.ndarray, np.ndarray]:
    """Positives share four features. Each negative lacks two of them, so many rules fit."""
    shared = some(rng, d, 4)
    X = bits(rng, positives + negatives, d)
    X[:, shared] = 1
    for row in X[positives:]:
        row[rng.choice(shared, 2, replace=False)] = 0
    order = rng.permutation(len(X))
    return X[order], (order < positives).astype(int)


@proved_labels.hidden
def open_questions(rng: Rng) -> Cases:
    """A few examples that many conjunctions fit."""
    for d, positives, negatives in [(5, 1, 1), (6, 3, 2), (6, 2, 4)]:
        yield call(*few_examples(rng, d, positives, negatives), cube(rng, d))


@proved_labels.hidden
def one_sided(rng: Rng) -> Cases:
    """No positives, no negatives, and examples that leave only one rule."""
    yield call(*few_examples(rng, 5, 0, 2), cube(rng, 5))
    yield call(*few_examples(rng, 5, 2, 0), cube(rng, 5))
    X = cube(rng, 4)
    yield call(X, answers.conjunction(X, some(rng, 4, 2)), cube(rng, 4))
    for columns in ([0], []):
        yield call(X, answers.conjunction(X, columns), cube(rng, 4))


def public_positions() -> Any:
    """The split that the notebook loads."""
    from coursekit.data import endgames

    return endgames.split()


judge_endgames = Scored(
    answers.judge_endgames,
    public_positions,
    metrics.accuracy,
    top="a space that suits the game",
    forbidden=["sklearn"],
)
judge_endgames.baseline("White always wins", 0, "return np.ones(len(X_new), dtype=int)")
judge_endgames.baseline(
    "the best m-of-n rule with one or two features",
    0.3,
    """
    d = X.shape[1]
    rules = [(1, [j]) for j in range(d)]
    rules += [(m, [i, j]) for j in range(d) for i in range(j) for m in (1, 2)]
    return at_least(X_new, *max(rules, key=lambda rule: np.sum(at_least(X, *rule) == y)))
    """,
)
judge_endgames.baseline(
    "a rule with five well-chosen features",
    0.7,
    """
    def cell(rows, columns):
        return rows[:, columns] @ 2 ** np.arange(len(columns))

    def lead(columns):
        return np.bincount(cell(X, columns), 2 * y - 1, 2 ** len(columns))

    chosen = []
    for _ in range(5):
        chosen.append(max(range(X.shape[1]), key=lambda j: np.abs(lead([*chosen, j])).sum()))
    return (lead(chosen)[cell(X_new, chosen)] >= 0).astype(int)
    """,
)


@judge_endgames.hidden
def hidden_positions(rng: Rng) -> Any:
    """Public positions to learn from, and positions that only the grader has."""
    training = sample(rng, 1200, *endgames.read())
    return *training, *sample(rng, 1500, *endgames.read(HIDDEN / "endgames.csv"))
