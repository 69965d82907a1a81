"""Features, Boolean rules, version spaces and inductive bias."""

from string import ascii_lowercase

import numpy as np
from scipy.optimize import linprog


def one_hot(value: str, options: str | list[str]) -> np.ndarray:
    """A vector with an entry for each option: 1 where the option equals `value`, and 0 elsewhere.

    The options are all different. A value that is not among them gives all zeros.

    >>> one_hot("green", ["red", "green", "blue"])
    array([0, 1, 0])
    """
    return np.array([int(option == value) for option in options])


def name_features(name: str) -> np.ndarray:
    """Three one-hot vectors over a to z, end to end: shape (78,).

    They are for the name's first, second and last character, in that order. Capitals count as
    small letters, and any other character gives 26 zeros. A name has at least two characters.

    >>> np.flatnonzero(name_features("Bea Roz"))
    array([ 1, 30, 77])
    """
    letters = name.lower()
    return np.concatenate([one_hot(letters[place], ascii_lowercase) for place in (0, 1, -1)])


def all_inputs(d: int) -> np.ndarray:
    """Every row of d zeros and ones, for d of 1 or more: shape (2**d, d).

    Row i is the number i in binary, so the last column changes fastest.

    >>> all_inputs(2)
    array([[0, 0],
           [0, 1],
           [1, 0],
           [1, 1]])
    """
    rows: list[list[int]] = [[]]
    for _ in range(d):
        rows = [row + [bit] for row in rows for bit in (0, 1)]
    return np.array(rows)


def count_consistent(X: np.ndarray, y: np.ndarray) -> int:
    """How many Boolean functions of d inputs give every row of X, (n, d), its label in y, (n,).

    Rows may repeat. If one input has both labels, no function fits. d is at most 5.

    >>> count_consistent(np.array([[0, 1], [1, 1], [0, 1]]), np.array([1, 0, 1]))
    4
    """
    inputs = {tuple(row) for row in X}
    examples = {(tuple(row), label) for row, label in zip(X, y)}
    if len(examples) > len(inputs):
        return 0
    return 2 ** (2 ** X.shape[1] - len(inputs))


def conjunction(X: np.ndarray, columns: list[int]) -> np.ndarray:
    """For each row of X, (n, d), 1 if it has a 1 in all of these columns, else 0: shape (n,).

    With no columns, every row gets 1.

    >>> conjunction(np.array([[1, 0, 1], [1, 1, 0]]), [0, 2])
    array([1, 0])
    """
    return X[:, columns].all(axis=1).astype(int)


def first_counterexample(predicted: np.ndarray, y: np.ndarray) -> int | None:
    """The index of the first example whose prediction is not its label, or None if all agree.

    Both have shape (n,).

    >>> first_counterexample(np.array([1, 0, 0, 1]), np.array([1, 0, 1, 0]))
    2
    """
    for index in range(len(y)):
        if predicted[index] != y[index]:
            return index
    return None


def fit_conjunction(X: np.ndarray, y: np.ndarray) -> list[int]:
    """The columns of X, (n, d), that are 1 in every positive example, in increasing order.

    With no positive example, nothing is crossed out and every column stays.

    >>> fit_conjunction(np.array([[1, 1, 1], [1, 0, 1], [0, 1, 1]]), np.array([1, 1, 0]))
    [0, 2]
    """
    return np.flatnonzero(X[y == 1].all(axis=0)).tolist()


def at_least(X: np.ndarray, m: int, columns: list[int]) -> np.ndarray:
    """For each row of X, (n, d), 1 if m or more of these columns are 1, else 0: shape (n,).

    >>> at_least(np.array([[1, 0, 0, 1], [1, 1, 0, 0]]), 2, [0, 2, 3])
    array([1, 0])
    """
    return (X[:, columns].sum(axis=1) >= m).astype(int)


def version_space(H: np.ndarray, seen: list[int], y: np.ndarray) -> np.ndarray:
    """The indices, in increasing order, of the rows of H that agree with every example.

    H has a row for each hypothesis and a column for each input. Example i is the input in
    column seen[i], with the label y[i]. With no examples, every row agrees.

    >>> version_space(np.array([[0, 0, 1], [0, 1, 1], [1, 1, 1]]), [2, 0], np.array([1, 0]))
    array([0, 1])
    """
    return np.flatnonzero((H[:, seen] == y).all(axis=1))


def threshold(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """For each row of X, (n, d), 1 if its score is 0 or more, else 0: shape (n,).

    >>> threshold(np.array([[1, 1], [1, 0], [0, 1]]), np.array([2.0, -1.0]), -1.0)
    array([1, 1, 0])
    """
    return (X @ w + b >= 0).astype(int)


def separate(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float] | None:
    """Weights, (d,), and a bias whose threshold function gives X, (n, d), the 0 or 1 labels y.

    Any such pair is right. Return None if there is none. There is at least one example.

    >>> X = np.array([[0], [1]])
    >>> threshold(X, *separate(X, np.array([1, 0])))
    array([1, 0])
    """
    n, d = X.shape
    signs = 2 * y - 1
    A = -signs[:, None] * np.column_stack([X, np.ones(n)])
    result = linprog(np.zeros(d + 1), A_ub=A, b_ub=-np.ones(n), bounds=(None, None))
    return (result.x[:-1], float(result.x[-1])) if result.success else None


def simplest_good(H: np.ndarray, y: np.ndarray, sizes: np.ndarray, allowed: int) -> int | None:
    """The index of the smallest hypothesis that makes at most `allowed` errors, or None.

    Row h of H holds the predictions for y, (n,), of a hypothesis whose size is sizes[h].
    Among equal sizes take the fewest errors, and among those the lowest index.

    >>> H = np.array([[1, 0, 1], [1, 0, 0], [0, 1, 0]])
    >>> simplest_good(H, np.array([1, 0, 1]), np.array([3, 2, 1]), 1)
    1
    """
    errors = (y != H).sum(axis=1)
    good = np.flatnonzero(errors <= allowed).tolist()
    return min(good, key=lambda h: (sizes[h], errors[h]), default=None)


def vote(H: np.ndarray, seen: list[int], y: np.ndarray) -> np.ndarray:
    """For each column of H, the share of the version space that says 1.

    The arguments are those of `version_space`. If no hypothesis fits, every share is 0.5.

    >>> vote(np.array([[0, 0, 1], [0, 1, 1], [1, 1, 1]]), [0], np.array([0]))
    array([0. , 0.5, 1. ])
    """
    survivors = H[version_space(H, seen, y)]
    if len(survivors) == 0:
        return np.full(H.shape[1], 0.5)
    return survivors.mean(axis=0)


def unseen_accuracy(H: np.ndarray, seen: list[int], target: np.ndarray) -> float:
    """The share of the unseen inputs that the vote gets right, after learning from the seen ones.

    `target` holds the true label for every column of H. The majority decides, and an exact tie
    counts as half right. At least one input is unseen.

    >>> H = np.array([[0, 0, 1], [0, 1, 1], [1, 1, 1]])
    >>> unseen_accuracy(H, [0], np.array([0, 1, 1]))
    0.75
    """
    shares = vote(H, seen, target[seen])
    credit = np.where(shares == 0.5, 0.5, (shares > 0.5) == target)
    return float(np.delete(credit, seen).mean())


def fit_encoder(examples: list[list[str]], options: list[list[str]]) -> object:
    """A scikit-learn encoder, fitted to the examples, that does the work of `one_hot`.

    An example has a value for each template, and options[j] lists the options of template j.
    The encoder's `transform` takes a list of examples, and returns an ordinary array. Each row is
    the `one_hot` vectors of an example's values, end to end. Any value may be outside its options.

    >>> encoder = fit_encoder([["red", "big"]], [["red", "green", "blue"], ["small", "big"]])
    >>> encoder.transform([["green", "big"], ["pink", "small"]])
    array([[0., 1., 0., 0., 1.],
           [0., 0., 0., 1., 0.]])
    """
    from sklearn.preprocessing import OneHotEncoder

    encoder = OneHotEncoder(categories=options, handle_unknown="ignore", sparse_output=False)
    return encoder.fit(examples)


def proved_labels(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """What the examples X, (n, d), and y prove about each row of X_new, (m, d): shape (m,).

    An entry is 1 if every consistent conjunction accepts the row, 0 if every one rejects it, and
    -1 if they disagree. At least one conjunction is consistent with the examples.

    >>> X, y = np.array([[1, 1, 0], [0, 1, 1]]), np.array([1, 0])
    >>> proved_labels(X, y, np.array([[1, 1, 1], [0, 1, 0], [1, 0, 0]]))
    array([ 1,  0, -1])
    """
    strictest = fit_conjunction(X, y)
    labels = []
    for row in X_new:
        # The strictest conjunction that accepts the positives and this row too.
        kept = [column for column in strictest if row[column]]
        if kept == strictest:
            labels.append(1)
        elif conjunction(X[y == 0], kept).any():
            labels.append(0)
        else:
            labels.append(-1)
    return np.array(labels)


def judge_endgames(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Learn from the positions X, (n, 37), and labels y. Return 1 or 0 for each row of X_new.

    Every feature is 0 or 1, and the label 1 means that White can win.
    Use NumPy, SciPy and your own functions: `sklearn` earns nothing here.
    """
    # The bet: White wins unless one of several obstacles holds, and each is a conjunction.
    # A conjunction may need a feature to be 0, so every feature gets its negation as a column.
    known, wanted = np.hstack([X, 1 - X]), np.hstack([X_new, 1 - X_new])

    def find_obstacle(rows: np.ndarray, labels: np.ndarray) -> list[int]:
        """Add one condition at a time, until the rule covers no win."""
        rule: list[int] = []
        while labels.any():
            covered = rows.sum(axis=0)
            # The share of negatives. The 5 favours a condition that many examples support.
            merit = rows[labels == 0].sum(axis=0) / (covered + 5) * (covered < len(rows))
            if merit.max() == 0:
                break
            rule.append(int(merit.argmax()))
            meets = rows[:, rule[-1]] == 1
            rows, labels = rows[meets], labels[meets]
        return rule

    predicted = np.ones(len(X_new), dtype=int)
    while not y.all():
        obstacle = find_obstacle(known, y)
        predicted[conjunction(wanted, obstacle) == 1] = 0
        unexplained = conjunction(known, obstacle) == 0
        known, y = known[unexplained], y[unexplained]
    return predicted
