"""Events, joint tables, Bayes' theorem, random variables and information."""

import numpy as np


def event_probability(p: np.ndarray, event: np.ndarray) -> float:
    """The probability of an event. One with no outcomes has probability 0.

    p holds the outcomes' masses, in any shape, and `event` is a mask of the same shape.

    >>> event_probability(np.array([0.5, 0.25, 0.25]), np.array([True, False, True]))
    0.75
    """
    return float(p[event].sum())


def conditional_probability(p: np.ndarray, event: np.ndarray, given: np.ndarray) -> float:
    """P(event | given), for two masks with the shape of p. P(given) is above 0.

    >>> p = np.array([0.5, 0.25, 0.25])
    >>> conditional_probability(p, np.array([True, False, True]), np.array([False, True, True]))
    0.5
    """
    return event_probability(p, event & given) / event_probability(p, given)


def marginal(joint: np.ndarray, axis: int) -> np.ndarray:
    """The distribution of the one variable on `axis` (0 or more), whatever the others do.

    `joint` has one axis or several. The result has shape (joint.shape[axis],).

    >>> marginal(np.array([[0.5, 0.25], [0.0, 0.25]]), 0)
    array([0.75, 0.25])
    """
    others = tuple(other for other in range(joint.ndim) if other != axis)
    return joint.sum(axis=others)


def chain_rule(p_a: np.ndarray, b_given_a: np.ndarray, c_given_ab: np.ndarray) -> np.ndarray:
    """The joint table, of shape (A, B, C), whose entry [a, b, c] is P(a, b, c).

    p_a[a] is P(a), b_given_a[a, b] is P(b | a), and c_given_ab[a, b, c] is P(c | a, b).

    >>> b_given_a = np.array([[0.5, 0.5], [0.9, 0.1]])
    >>> chain_rule(np.array([0.8, 0.2]), b_given_a, np.full((2, 2, 2), 0.5))[1]
    array([[0.09, 0.09],
           [0.01, 0.01]])
    """
    return p_a[:, None, None] * b_given_a[:, :, None] * c_given_ab


def dependence(joint: np.ndarray) -> float:
    """The largest gap, in either direction, between P(a, b) and P(a) P(b), for a table (A, B).

    >>> dependence(np.array([[0.5, 0.0], [0.0, 0.5]]))
    0.25
    """
    if_independent = marginal(joint, 0)[:, None] * marginal(joint, 1)
    return float(np.abs(joint - if_independent).max())


def conditional_dependence(joint: np.ndarray) -> float:
    """The largest dependence between b and c given a value of a, for a table (A, B, C).

    Values of a that have probability 0 are skipped.

    >>> conditional_dependence(np.array([[[0.25, 0], [0, 0.25]], [[0.25, 0.25], [0, 0]]]))
    0.25
    """
    return max(dependence(layer / layer.sum()) for layer in joint if layer.sum() > 0)


def posterior(prior: np.ndarray, likelihood: np.ndarray) -> np.ndarray:
    """The probability of each of K hypotheses after the evidence. All three have shape (K,).

    likelihood[k] is P(evidence | hypothesis k). The evidence may be very unlikely, but is possible.

    >>> posterior(np.array([0.8, 0.2]), np.array([0.1, 0.6]))
    array([0.4, 0.6])
    """
    joint = prior * likelihood
    return joint / joint.sum()


def mass_function(p: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values of a random variable in increasing order, and the probability of each.

    `values` holds a whole number for each outcome, and has the shape of p.
    A value stays in the result even if its probability is 0.

    >>> mass_function(np.array([0.5, 0.25, 0.25]), np.array([4, 0, 4]))
    (array([0, 4]), array([0.25, 0.75]))
    """
    distinct = np.unique(values)
    return distinct, np.array([event_probability(p, values == value) for value in distinct])


def mean_and_variance(p: np.ndarray, values: np.ndarray) -> tuple[float, float]:
    """The expectation and the variance of a random variable. `values` has the shape of p.

    >>> mean_and_variance(np.array([0.25, 0.75]), np.array([0, 4]))
    (3.0, 3.0)
    """
    mean = np.sum(p * values)
    return float(mean), float(np.sum(p * (values - mean) ** 2))


def covariance(p: np.ndarray, u: np.ndarray, v: np.ndarray) -> float:
    """The covariance of two random variables, whose values u and v both have the shape of p.

    >>> covariance(np.array([0.25, 0.75]), np.array([0, 4]), np.array([4, 0]))
    -3.0
    """
    mean_u, mean_v = np.sum(p * u), np.sum(p * v)
    return float(np.sum(p * (u - mean_u) * (v - mean_v)))


def entropy(p: np.ndarray) -> float:
    """The entropy in bits of a distribution of any shape. Masses of 0 contribute nothing.

    Use the formula: `scipy` earns nothing here.

    >>> entropy(np.array([0.5, 0.25, 0.25, 0.0]))
    1.5
    """
    possible = p[p > 0]
    return float(np.sum(possible * np.log2(1 / possible)))


def mutual_information(joint: np.ndarray) -> float:
    """The bits that one variable tells about the other, for a joint table of shape (A, B).

    The table may hold zeros. Use the formula: `sklearn` earns nothing here.

    >>> mutual_information(np.array([[0.5, 0.0], [0.0, 0.5]]))
    1.0
    """
    return entropy(marginal(joint, 0)) + entropy(marginal(joint, 1)) - entropy(joint)


def diagnose(prior: np.ndarray, rates: np.ndarray, results: np.ndarray) -> np.ndarray:
    """The beliefs before any test and after each of T tests, as the rows of a (T + 1, K) array.

    prior has shape (K,). rates[k, t] is P(test t is positive | condition k), and results[t] is
    True if test t was positive. T may be 0, and the results are never impossible.

    >>> diagnose(np.array([0.5, 0.5]), np.array([[0.2, 0.1], [0.8, 0.9]]), np.array([True, False]))
    array([[0.5       , 0.5       ],
           [0.2       , 0.8       ],
           [0.69230769, 0.30769231]])
    """
    beliefs = [prior]
    for t, positive in enumerate(results):
        likelihood = rates[:, t] if positive else 1 - rates[:, t]
        beliefs.append(posterior(beliefs[-1], likelihood))
    return np.array(beliefs)


def simulate_patients(
    prior: np.ndarray, rates: np.ndarray, n: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The conditions, (n,), and test results, (n, T), of n patients drawn using `rng`.

    A condition is a whole number from 0 to K - 1, drawn from the prior, (K,). Given condition k,
    test t is True with probability rates[k, t], independently of the patient's other tests.

    >>> rates = np.array([[0.5, 0.5], [1.0, 0.0]])
    >>> simulate_patients(np.array([0.0, 1.0]), rates, 1, np.random.default_rng(0))
    (array([1]), array([[ True, False]]))
    """
    conditions = rng.choice(len(prior), size=n, p=prior)
    chances = rates[conditions]
    return conditions, rng.random(chances.shape) < chances


def clue_bits(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The mutual information, in bits, between each column of X, (n, d), and y, (n,): shape (d,).

    X and y hold whole numbers that stand for categories, and a probability is a share of the n
    rows. Use scikit-learn: your own `mutual_information` and `entropy` earn nothing here.

    >>> clue_bits(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 0, 1, 1])).round(3)
    array([1., 0.])
    """
    from sklearn.feature_selection import mutual_info_classif

    # By default the columns are taken for measurements, and the result is a noisy estimate.
    nats = mutual_info_classif(X, y, discrete_features=True)
    return nats / np.log(2)


def chance_of_results(
    prior: np.ndarray, rates: np.ndarray, earlier: np.ndarray, later: np.ndarray
) -> float:
    """The probability that the last tests give all the results in `later`, given those `earlier`.

    prior, (K,), and rates, (K, T), are as in `diagnose`, and so is the assumption about the tests.
    `earlier` and then `later` hold True or False for the T tests in order. `earlier` may be empty.
    Every rate is above 0 and below 1.

    >>> rates = np.array([[0.2, 0.1], [0.8, 0.9]])
    >>> round(chance_of_results(np.array([0.5, 0.5]), rates, np.array([True]), np.array([True])), 2)
    0.74
    """
    done = len(earlier)
    belief = diagnose(prior, rates[:, :done], earlier)[-1]
    chance = 1.0
    for t, positive in enumerate(later, start=done):
        likelihood = rates[:, t] if positive else 1 - rates[:, t]
        chance *= np.sum(belief * likelihood)
        # The chain rule: each result is conditioned on all those before it.
        belief = posterior(belief, likelihood)
    return float(chance)


def worth_of_tests(joint: np.ndarray, known: dict[int, int], budget: int) -> np.ndarray:
    """The worth in bits of ordering each of the T tests next, as defined above: shape (T,).

    joint[k, r0, r1, ...] is the probability of condition k with result r0 on test 0, r1 on test 1,
    and so on. It may hold zeros. `known` maps a test to the result that it has already given, and
    those results are possible. The budget is 1 or more.

    >>> joint = np.zeros((4, 2, 2, 2))
    >>> joint[0, 0, 1, 0] = joint[1, 0, 0, 0] = joint[2, 1, 0, 0] = joint[3, 1, 0, 1] = 0.25
    >>> worth_of_tests(joint, {}, 1).round(2)
    array([1.  , 0.81, 0.81])
    >>> worth_of_tests(joint, {}, 2).round(2)
    array([2. , 1.5, 1.5])
    """
    results = np.indices(joint.shape)[1:]
    tests = range(len(results))

    def given(table: np.ndarray, test: int, result: int) -> np.ndarray:
        kept = table * (results[test] == result)
        return kept / kept.sum()

    def entropy_left(table: np.ndarray, test: int, spare: int) -> float:
        """What to expect after this test, and the best use of `spare` more."""
        expected = 0.0
        for result, chance in enumerate(marginal(table, test + 1)):
            if chance > 0:
                after = given(table, test, result)
                if spare == 0:
                    left = entropy(marginal(after, 0))
                else:
                    left = min(entropy_left(after, other, spare - 1) for other in tests)
                expected += chance * left
        return expected

    now = joint
    for test, result in known.items():
        now = given(now, test, result)
    start = entropy(marginal(now, 0))
    return np.array([start - entropy_left(now, test, budget - 1) for test in tests])
