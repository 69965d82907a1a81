"""Gaussian mixtures: sampling, EM, choosing a size, alarms and the Chinese restaurant."""

import numpy as np
from scipy.special import logsumexp

Mixture = tuple[np.ndarray, np.ndarray, np.ndarray]


def sample_mixture(
    weights: np.ndarray, means: np.ndarray, deviations: np.ndarray, n: int, rng: np.random.Generator
) -> np.ndarray:
    """n independent draws, (n,), from a mixture of normals on a line, in the order drawn.

    weights, means and standard deviations each have shape (k,). Take all randomness from `rng`.

    >>> weights, means = np.array([0.0, 1.0]), np.array([1.0, 4.0])
    >>> sample_mixture(weights, means, np.array([0.2, 0.02]), 3, np.random.default_rng(0)).round()
    array([4., 4., 4.])
    """
    components = rng.choice(len(weights), size=n, p=weights)
    return rng.normal(means[components], deviations[components])


def mixture_moments(
    weights: np.ndarray, means: np.ndarray, deviations: np.ndarray
) -> tuple[float, float]:
    """The mean and the variance of a mixture on a line. Each argument has shape (k,).

    >>> mixture_moments(np.array([0.75, 0.25]), np.array([0.0, 4.0]), np.array([1.0, 3.0]))
    (1.0, 6.0)
    """
    mean = weights @ means
    return float(mean), float(weights @ (deviations**2 + (means - mean) ** 2))


def log_joint(X: np.ndarray, mixture: Mixture) -> np.ndarray:
    """log(weight * density) for each row of X, (n, d), and each component: shape (n, k).

    The mixture is (weights, means, variances), of shapes (k,), (k, d) and (k, d).
    Weights and variances are positive. The result is finite even far from every component.

    >>> mixture = np.array([0.5, 0.5]), np.array([[0.0], [2.0]]), np.array([[1.0], [1.0]])
    >>> log_joint(np.array([[0.0]]), mixture).round(3)
    array([[-1.612, -3.612]])
    """
    weights, means, variances = mixture
    gaps = X[:, None, :] - means
    by_feature = -0.5 * (np.log(2 * np.pi * variances) + gaps**2 / variances)
    return np.log(weights) + by_feature.sum(axis=2)


def log_density(X: np.ndarray, mixture: Mixture) -> np.ndarray:
    """The natural log of the mixture's density at each row of X: shape (n,), and always finite.

    >>> mixture = np.array([0.5, 0.5]), np.array([[0.0], [2.0]]), np.array([[1.0], [1.0]])
    >>> log_density(np.array([[0.0], [100.0]]), mixture).round(3).tolist()
    [-1.485, -4803.612]
    """
    return logsumexp(log_joint(X, mixture), axis=1)


def responsibilities(X: np.ndarray, mixture: Mixture) -> np.ndarray:
    """The probability that each component made each row of X: shape (n, k), rows summing to 1.

    It must work for a row that is far from every component.

    >>> mixture = np.array([0.5, 0.5]), np.array([[0.0], [2.0]]), np.array([[1.0], [1.0]])
    >>> responsibilities(np.array([[0.0], [100.0]]), mixture).round(3).tolist()
    [[0.881, 0.119], [0.0, 1.0]]
    """
    return np.exp(log_joint(X, mixture) - log_density(X, mixture)[:, None])


def maximise(X: np.ndarray, R: np.ndarray, floor: float) -> Mixture:
    """The weights (k,), means (k, d) and variances (k, d) that best fit X, (n, d), given R, (n, k).

    Every column of the responsibilities R has a positive sum.
    A variance below `floor` is raised to it, and the others are left alone.

    >>> R = np.array([[1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 1.0]])
    >>> [part.tolist() for part in maximise(np.array([[0.0], [4.0], [9.0], [9.0]]), R, 0.1)]
    [[0.5, 0.5], [[2.0], [9.0]], [[4.0], [0.1]]]
    """
    sizes = R.sum(axis=0)
    means = R.T @ X / sizes[:, None]
    squares = np.array([r @ (X - mean) ** 2 for r, mean in zip(R.T, means)])
    return sizes / len(X), means, np.maximum(squares / sizes[:, None], floor)


def fit_mixture(
    X: np.ndarray, start: Mixture, rounds: int, floor: float
) -> tuple[Mixture, list[float]]:
    """The mixture after that many rounds of EM, and the history of its log-likelihood.

    The history has rounds + 1 entries: the sum of the rows' log densities at the start, and after
    each round. There may be 0 rounds. Write the loop: `sklearn` earns nothing here.

    >>> start = np.array([1.0]), np.array([[0.0]]), np.array([[1.0]])
    >>> mixture, history = fit_mixture(np.array([[1.0], [3.0]]), start, 1, 0.01)
    >>> [part.tolist() for part in mixture], np.round(history, 3).tolist()
    ([[1.0], [[2.0]], [[1.0]]], [-6.838, -2.838])
    """
    mixture = start
    history = [float(log_density(X, mixture).sum())]
    for _ in range(rounds):
        mixture = maximise(X, responsibilities(X, mixture), floor)
        history.append(float(log_density(X, mixture).sum()))
    return mixture, history


def bic(X: np.ndarray, mixture: Mixture) -> float:
    """The Bayesian information criterion of the mixture on X, (n, d). Lower is better.

    >>> mixture = np.array([1.0]), np.array([[2.0]]), np.array([[1.0]])
    >>> round(bic(np.array([[1.0], [3.0]]), mixture), 2)
    7.06
    """
    n, d = X.shape
    k = len(mixture[0])
    parameters = 2 * k * d + k - 1
    return float(parameters * np.log(n) - 2 * log_density(X, mixture).sum())


def alarms(scores: np.ndarray, usual_scores: np.ndarray, allowed: int) -> np.ndarray:
    """True for each log density in `scores`, (m,), that is strictly below the threshold.

    The threshold is the highest at which no more than `allowed` of `usual_scores`, (n,), would
    raise an alarm. 0 <= allowed < n.

    >>> alarms(np.array([-7.0, -5.0, -1.0]), np.array([-3.0, -9.0, -2.0, -5.0]), 1)
    array([ True, False, False])
    """
    return scores < np.sort(usual_scores)[allowed]


def seating_chances(counts: list[int], alpha: float) -> np.ndarray:
    """The probability that the next customer joins each table and, last, that they open a new one.

    `counts` holds the number at each occupied table, and may be empty. alpha is positive.

    >>> seating_chances([3, 1], 1.0)
    array([0.6, 0.2, 0.2])
    """
    return np.array([*counts, alpha]) / (sum(counts) + alpha)


def seat_customers(
    counts: list[int], arrivals: int, alpha: float, rng: np.random.Generator
) -> list[int]:
    """The number at each table after `arrivals` more customers (0 or more) sit down, one by one.

    Tables stay in the order in which they were opened. Take all your randomness from `rng`.

    >>> seat_customers([], 1, 2.0, np.random.default_rng(0))
    [1]
    """
    tables = list(counts)
    for _ in range(arrivals):
        table = rng.choice(len(tables) + 1, p=seating_chances(tables, alpha))
        if table == len(tables):
            tables.append(1)
        else:
            tables[table] += 1
    return tables


def novelty(X: np.ndarray, known: Mixture, broad: Mixture, seen: int, alpha: float) -> np.ndarray:
    """For each row of X, (m, d), taken by itself, the probability that it opens a new table: (m,).

    `known` was fitted to `seen` examples (1 or more), and `broad` is the density at a new table.
    It must work for a row that is far from both.

    >>> known = np.array([1.0]), np.array([[0.0]]), np.array([[1.0]])
    >>> broad = np.array([1.0]), np.array([[0.0]]), np.array([[100.0]])
    >>> novelty(np.array([[0.0], [500.0]]), known, broad, 9, 10.0).round(3)
    array([0.1, 1. ])
    """
    new = np.log(alpha) + log_density(X, broad)
    old = np.log(seen) + log_density(X, known)
    return np.exp(new - np.logaddexp(new, old))


def fit_library_mixture(X: np.ndarray, start: Mixture, gain: float) -> object:
    """A scikit-learn `GaussianMixture`, fitted to X, (n, d), by EM from the mixture `start`.

    Its rounds are those of your `fit_mixture` with a floor of 0. The library's own test stops it
    one round after a round adds less than `gain` to our log-likelihood. Allow 1,000 rounds.

    >>> start = np.array([1.0]), np.array([[0.0]]), np.array([[9.0]])
    >>> model = fit_library_mixture(np.array([[1.0], [5.0]]), start, 0.01)
    >>> model.means_.round(6).tolist(), model.covariances_.round(6).tolist()
    ([[3.0]], [[4.0]])
    """
    from sklearn.mixture import GaussianMixture

    weights, means, variances = start
    return GaussianMixture(
        len(weights),
        covariance_type="diag",
        tol=gain / len(X),  # The library watches the mean log density, and ours is the sum.
        reg_covar=0,
        max_iter=1000,
        weights_init=weights,
        means_init=means,
        precisions_init=1 / variances,
    ).fit(X)


def fitted_log_density(X: np.ndarray, X_new: np.ndarray, k: int, floor: float) -> np.ndarray:
    """Fit k components to X, (n, d). Return the log density, (m,), at each row of X_new, (m, d).

    It is a density over the rows as they are given, like that of `log_density`. The fit is 30
    rounds of EM on the standardised columns, to which `floor` applies. It starts from equal
    weights, the first k rows as means, and variances of 1. No column of X is constant.

    >>> fitted_log_density(np.array([[1.0], [5.0]]), np.array([[3.0]]), 1, 0.01).round(3)
    array([-1.612])
    """
    centre, scale = X.mean(axis=0), X.std(axis=0)
    Z = (X - centre) / scale
    start = np.full(k, 1 / k), Z[:k], np.ones(Z[:k].shape)
    (weights, means, variances), _ = fit_mixture(Z, start, 30, floor)
    # A density is a probability per unit of each feature, so go back to the units of X.
    return log_density(X_new, (weights, centre + scale * means, scale**2 * variances))


def map_land(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Learn from the patches X, (n, 36), and their classes y, from 0 to 5.

    Return the probability of each class for each row of X_new: shape (m, 6), rows summing to 1.
    X is complete, but each row of X_new has NaN for one or two of the four bands.
    Use NumPy, SciPy and your own functions: `sklearn` earns nothing here.
    """

    def features(patches: np.ndarray) -> np.ndarray:
        # The lowest, middle and highest value of each band. Which pixel has it says little.
        return np.sort(patches.reshape(-1, 9, 4), axis=1)[:, [0, 4, 8]].reshape(-1, 12)

    def log_marginal(own: np.ndarray, wanted: np.ndarray, k: int) -> np.ndarray:
        start = np.full(k, 1 / k), rng.permutation(own)[:k], np.tile(own.var(axis=0), (k, 1))
        (weights, means, variances), _ = fit_mixture(own, start, 15, 9.0)
        # Within a component the features are independent, so a missing one's term drops out.
        terms = np.log(2 * np.pi * variances) + (wanted[:, None] - means) ** 2 / variances
        return logsumexp(np.log(weights) - np.nansum(terms, axis=2) / 2, axis=1)

    rng, runs = np.random.default_rng(0), []
    known, wanted = features(X), features(X_new)
    for _ in range(6):
        scores = np.column_stack([log_marginal(known[y == c], wanted, 12) for c in range(6)])
        # A band's three numbers are nearly one piece of evidence, counted three times.
        scores = scores / 3 + np.log(np.bincount(y))
        runs.append(np.exp(scores - logsumexp(scores, axis=1)[:, None]))
    # Average over the starts, and never rule a class out.
    return 0.99 * np.mean(runs, axis=0) + 0.01 / 6
