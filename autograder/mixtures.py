"""Tests of 17-mixtures."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import array

from course_utils.authoring import Cases, Exercise, Rng, Scored, Seed, call, metrics, sample, seed
from course_utils.reference import mixtures as answers
from course_utils.reference.mixtures import Mixture
from coursekit.data import landsat

from .data import HIDDEN


def line(*values: float) -> np.ndarray:
    """Points with a single feature."""
    return array(values, dtype=float)[:, None]


def some_weights(rng: Rng, k: int) -> np.ndarray:
    sizes = rng.uniform(0.2, 1, k)
    return sizes / sizes.sum()


def some_mixture(rng: Rng, k: int, d: int) -> Mixture:
    """Components that overlap, and differ in weight and in each feature's variance."""
    return some_weights(rng, k), rng.normal(size=(k, d)), rng.uniform(0.4, 3, (k, d))


def with_zeros(rng: Rng, n: int, d: int) -> np.ndarray:
    """The first row is all zeros, the second starts with a zero, and the last two are equal."""
    X = rng.normal(size=(n, d))
    X[0] = X[1, 0] = 0
    X[-1] = X[-2]
    return X


SIZES = [(8, 2, 3), (12, 3, 2), (10, 1, 4), (9, 4, 3)]  # n, d, k
THIN_SIZES = [(1, 2, 3), (5, 3, 1), (3, 3, 3), (1, 1, 1)]
MEANS, DEVIATIONS = array([1.0, 4.0, 0.0]), array([0.2, 0.02, 20.0])
TWINS = array([0.5, 0.5]), line(0, 2), line(1, 1)
UNLIKE = array([0.25, 0.75]), array([[0.0, 1.0], [2.0, 0.0]]), array([[1.0, 4.0], [0.5, 2.0]])
PLANE = array([[0.0, 0.0], [1.0, 3.0], [3.0, 1.0]])


def with_repeats(
    function: Callable[..., Any], weights: Any, means: Any, deviations: Any, n: int, rng: Rng
) -> Any:
    """sample_mixture({weights}, {means}, {deviations}, {n}, rng)"""
    generators = [np.random.default_rng(number) for number in (1, 1, 2)]
    repeats = [function(weights, means, deviations, 3, other) for other in generators]
    return function(weights, means, deviations, n, rng), repeats


def sample_shares(result: Any, weights: Any, means: Any, deviations: Any, *case: Any) -> Any:
    """The draws in summary (a share may be off by 0.06)"""
    draws, (first, again, other) = np.asarray(result[0], dtype=float), result[1]
    marks = means[:, None] + deviations[:, None] * np.array([-2, -1, -0.4, 0.4, 1, 2])
    low = draws < np.median(draws)
    return {
        "shape": draws.shape,
        "share below six marks across each component": np.mean(draws < marks[..., None], axis=2),
        "share on the same side of the median as the draw before": np.mean(low[1:] == low[:-1]),
        "some draws are two deviations from every mean": bool(
            np.all(np.abs(draws[:, None] - means) > 2 * deviations, axis=1).any()
        ),
        "share of different values": len(np.unique(draws)) / len(draws),
        "decided by rng": np.array_equal(first, again) and not np.array_equal(first, other),
    }


# A share of 5,000 independent draws differs between two right answers with a standard error of at
# most sqrt(2 * 0.25 / 5000) = 0.01, and 0.06 is six of those. (The share of neighbours on one side
# of the median is the runs test, with the same error.) By Hoeffding, a share is off by more with
# probability under 2 exp(-5000 * 0.06²) = 3e-8. The hidden cases compare 58 such shares, so a right
# answer fails less than twice in a million courses. At least 0.45% of draws fall two deviations
# from every mean, and the chance that none of 5,000 does is 2e-10.
sample_mixture = Exercise(
    answers.sample_mixture,
    [
        call(array([0.75, 0.25]), array([0.0, 9.0]), array([0.5, 3.0]), 5000, Seed(1)),
        call(np.full(3, 1 / 3), MEANS, DEVIATIONS, 5000, Seed(2)),
        call(array([0.0, 1.0]), array([1.0, 4.0]), array([0.2, 0.02]), 6000, Seed(3)),
    ],
    driver=with_repeats,
    view=sample_shares,
    rtol=0,
    atol=0.06,
)
sample_mixture.mistake(
    "weights ignored",
    "Every component was equally likely. Choose among them with the weights as chances.",
    {", p=weights": ""},
)
sample_mixture.mistake(
    "variance for deviation",
    "The spreads are wrong. `rng.normal` takes a standard deviation, not its square.",
    {"deviations[components]": "deviations[components] ** 2"},
)
sample_mixture.mistake(
    "components averaged",
    "That averages a draw from every component, giving one Gaussian. A draw comes from just one.",
    "return rng.normal(means, deviations, (n, len(weights))) @ weights",
)
sample_mixture.mistake(
    "grouped by component",
    "The draws come in blocks, one for each component. Each draw needs its own fresh choice.",
    {"rng.choice(": "np.sort(rng.choice(", "p=weights)": "p=weights))"},
)
sample_mixture.mistake(
    "a generator of its own",
    "The draws are the same whatever `rng` is. Use the generator that you are given.",
    {"    components =": "    rng = np.random.default_rng(0)\n    components ="},
)


@sample_mixture.hidden
def unequal_weights(rng: Rng) -> Cases:
    """Components of different weights and widths."""
    yield call(rng.permutation([0.6, 0.3, 0.1]), MEANS, DEVIATIONS, 5000, seed(rng))
    means, deviations = array([-6.0, 5.0]) + rng.normal(size=2), rng.uniform(2, 3, 2)
    yield call(rng.permutation([0.8, 0.2]), means, deviations, 5200, seed(rng))


@sample_mixture.hidden
def few_components(rng: Rng) -> Cases:
    """A single component, and a weight of zero."""
    yield call(array([1.0]), rng.normal(size=1), rng.uniform(3, 9, 1), 5001, seed(rng))
    yield call(array([0.5, 0.0, 0.5]), MEANS + rng.normal(), DEVIATIONS, 5000, seed(rng))


mixture_moments = Exercise(
    answers.mixture_moments,
    [
        call(array([0.75, 0.25]), array([0.0, 4.0]), array([1.0, 3.0])),
        call(np.full(3, 1 / 3), MEANS, DEVIATIONS),
        call(array([1.0]), array([5.0]), array([2.0])),
    ],
)
mixture_moments.mistake(
    "spread within only",
    "That is the variance within the components. The spread of their means adds to it.",
    {" + (means - mean) ** 2": ""},
)
mixture_moments.mistake(
    "deviations not squared",
    "You are given standard deviations, and the formula needs variances.",
    {"deviations**2": "deviations"},
)
mixture_moments.mistake(
    "unweighted mean",
    "The components' means were averaged equally. A commoner component counts for more.",
    {"weights @ means": "means.mean()"},
)


@mixture_moments.hidden
def several_components(rng: Rng) -> Cases:
    """Several components."""
    for k in (2, 3, 6):
        yield call(some_weights(rng, k), rng.normal(0, 3, k), rng.uniform(0.2, 3, k))


@mixture_moments.hidden
def special_components(rng: Rng) -> Cases:
    """One component, equal means, widths that differ a thousandfold, and a mean of 0."""
    yield call(array([1.0]), rng.normal(size=1), rng.uniform(1, 3, 1))
    yield call(some_weights(rng, 3), np.full(3, rng.normal()), rng.uniform(1, 3, 3))
    yield call(some_weights(rng, 3), MEANS, DEVIATIONS)
    yield call(array([0.25, 0.5, 0.25]), array([-1, 0, 1]) / 4, rng.uniform(0.1, 0.5, 3))


def ordinary_points(rng: Rng) -> Cases:
    """Several examples, features and components."""
    for n, d, k in SIZES:
        yield call(rng.normal(size=(n, d)), some_mixture(rng, k, d))


def thin_tables(rng: Rng) -> Cases:
    """One example, feature or component, as many of each, zeros, and equal components."""
    for n, d, k in THIN_SIZES:
        yield call(rng.normal(size=(n, d)), some_mixture(rng, k, d))
    X = with_zeros(rng, 5, 2)
    yield call(X, (array([0.25, 0.25, 0.5]), X[[0, 0, 1]], np.full((3, 2), rng.uniform(0.1, 0.5))))


def distant_points(rng: Rng) -> Cases:
    """Examples so far away that their densities round to zero, among ordinary ones."""
    for n, d, k in SIZES[:2]:
        X = rng.normal(size=(n, d))
        X[::2] += 150
        yield call(X, some_mixture(rng, k, d))


SCORED = [call(line(0), TWINS), call(PLANE, UNLIKE), call(line(1, 100), TWINS)]

log_joint = Exercise(answers.log_joint, SCORED)
log_joint.mistake(
    "no weights",
    "That is each component's own log density. The log of its weight is missing.",
    {"np.log(weights) + ": ""},
)
log_joint.mistake(
    "variances squared",
    "The mixture holds variances, which are already squares. They were treated as deviations.",
    {"    gaps =": "    variances = variances**2\n    gaps ="},
)
log_joint.mistake(
    "constant dropped",
    "The 2π is missing from the logarithm. Without it the density does not integrate to 1.",
    {"2 * np.pi * ": ""},
)
log_joint.mistake(
    "density before log",
    "Far away, the density rounds to 0 and its log is -inf. Use the log formula, with no `exp`.",
    {"by_feature.sum(axis=2)": "np.log(np.exp(by_feature).prod(axis=2))"},
)

log_density = Exercise(answers.log_density, SCORED)
log_density.mistake(
    "logs added",
    "Adding logs multiplies the components. Their densities should be added.",
    {"logsumexp": "np.sum"},
)
log_density.mistake(
    "best component only",
    "That keeps only the likeliest component. All of them contribute to the density.",
    {"logsumexp": "np.max"},
)
log_density.mistake(
    "underflow",
    "For a distant row every `exp` rounds to 0, and the log is -inf. `logsumexp` avoids that.",
    "return np.log(np.exp(log_joint(X, mixture)).sum(axis=1))",
)

responsibilities = Exercise(answers.responsibilities, SCORED)
responsibilities.mistake(
    "columns sum to 1",
    "Each component was shared among the examples. Share each example among the components.",
    {"log_density(X, mixture)[:, None]": "logsumexp(log_joint(X, mixture), axis=0)"},
)
responsibilities.mistake(
    "underflow",
    "For a distant row that is 0/0. Subtract in logs first, and take `exp` last.",
    "return np.exp(log_joint(X, mixture)) / np.exp(log_density(X, mixture))[:, None]",
)
responsibilities.mistake(
    "left as logs",
    "Those are the logs of the responsibilities. Turn them back into probabilities.",
    {"np.exp": ""},
)

for scored in (log_joint, log_density, responsibilities):
    for group in (ordinary_points, thin_tables, distant_points):
        scored.hidden(group)


maximise = Exercise(
    answers.maximise,
    [
        call(line(0, 4), array([[1.0, 0.0], [1 / 3, 2 / 3]]), 0.1),
        call(PLANE, array([[0.5, 0.5], [0.75, 0.25], [0.0, 1.0]]), 0.01),
        call(PLANE, np.ones((3, 1)), 2.0),
        call(line(0, 4), array([[0.875, 0.125], [0.75, 0.25]]), 0.1),
    ],
)
maximise.mistake(
    "no floor",
    "A variance came out below the floor, and was left there.",
    {"np.maximum(squares / sizes[:, None], floor)": "squares / sizes[:, None]"},
)
maximise.mistake(
    "floor added",
    "The floor was added to every variance. Only those below it should change.",
    {"np.maximum(squares / sizes[:, None], floor)": "squares / sizes[:, None] + floor"},
)
maximise.mistake(
    "variance divided by n",
    "The weighted squares were divided by n. Divide by the component's own size.",
    {"squares / sizes[:, None]": "squares / len(X)"},
)
maximise.mistake(
    "sizes for weights",
    "Those weights are the components' sizes, and sum to n. They should sum to 1.",
    {"sizes / len(X)": "sizes"},
)


@maximise.hidden
def shared_examples(rng: Rng) -> Cases:
    """Examples shared among several components."""
    for n, d, k in SIZES:
        yield call(rng.normal(1, 2, (n, d)), rng.dirichlet(np.full(k, 2.0), n), 0.01)


@maximise.hidden
def collapsing_components(rng: Rng) -> Cases:
    """A component on one example or less, a constant feature, a high floor, and zeros."""
    yield call(rng.normal(size=(5, 2)), np.eye(2)[[0, 0, 1, 0, 0]], rng.uniform(0.01, 0.1))
    X = np.column_stack([rng.normal(0, 3, 6), np.full(6, 2.0)])
    yield call(X, rng.dirichlet([2, 2], 6), rng.uniform(0.01, 0.1))
    yield call(rng.normal(0, [0.1, 9, 1], (8, 3)), np.ones((8, 1)), rng.uniform(1, 2))
    share = rng.uniform(0.05, 0.15, 5)
    yield call(line(0, 0, -2, 3, 3), np.column_stack([share, 1 - share]), 0.01)


fit_mixture = Exercise(
    answers.fit_mixture,
    [
        call(line(1, 3), (array([1.0]), line(0), line(1)), 1, 0.01),
        call(line(0, 1, 2, 5), TWINS, 3, 0.01),
        call(PLANE, UNLIKE, 2, 0.5),
        call(line(0, 1), TWINS, 0, 0.01),
    ],
    forbidden=["sklearn"],
)
fit_mixture.mistake(
    "stale responsibilities",
    "The responsibilities always come from the start. Work them out afresh in every round.",
    {"responsibilities(X, mixture)": "responsibilities(X, start)"},
)
fit_mixture.mistake(
    "start left out",
    "The history should begin with the log-likelihood of the starting mixture.",
    {"return mixture, history": "return mixture, history[1:]"},
)
fit_mixture.mistake(
    "mean for sum",
    "That history holds the mean log density. The log-likelihood is the sum.",
    {".sum()": ".mean()"},
)
fit_mixture.mistake(
    "scored before the update",
    "The history lags a round behind. Score each mixture after it has been updated.",
    {"return mixture, history": "return mixture, history[:1] + history[:-1]"},
)


@fit_mixture.hidden
def fits(rng: Rng) -> Cases:
    """A few rounds with several components."""
    for rounds, (n, d, k) in zip((2, 5, 3, 1), SIZES):
        yield call(rng.normal(size=(3 * n, d)), some_mixture(rng, k, d), rounds, 0.05)


@fit_mixture.hidden
def awkward_fits(rng: Rng) -> Cases:
    """No rounds, a component that collapses on to a distant example, zeros and repeated rows."""
    yield call(rng.normal(size=(5, 2)), some_mixture(rng, 2, 2), 0, 0.1)
    yield call(line(*rng.normal(size=9), 80), TWINS, 8, rng.uniform(0.01, 0.1))
    yield call(rng.normal(0, 0.1, (6, 2)), some_mixture(rng, 1, 2), 2, rng.uniform(0.5, 1))
    yield call(with_zeros(rng, 8, 2), some_mixture(rng, 2, 2), 2, 0.05)


bic = Exercise(
    answers.bic,
    [
        call(line(1, 3), (array([1.0]), line(2), line(1))),
        call(PLANE, UNLIKE),
        call(line(0, 1, 2, 100), TWINS),
    ],
)
bic.mistake(
    "every weight counted",
    "That counts one parameter too many. The weights sum to 1, so the last is not free.",
    {" + k - 1": " + k"},
)
bic.mistake(
    "features forgotten",
    "That is right for one feature. A component has a mean and a variance for each of the d.",
    {"2 * k * d": "2 * k"},
)
bic.mistake(
    "mean for sum",
    "That uses the mean log density. The log-likelihood is the sum over the examples.",
    {".sum()": ".mean()"},
)
bic.mistake(
    "likelihood added",
    "A better fit should lower the score. Check the sign of the log-likelihood.",
    {"- 2 * log": "+ 2 * log"},
)
bic.hidden(ordinary_points)
bic.hidden(thin_tables)


USUAL = array([-3.0, -9.0, -2.0, -5.0])
alarms = Exercise(
    answers.alarms,
    [
        call(array([-7.0, -5.0, -1.0]), USUAL, 1),
        call(array([-10.0, -9.0, -4.0, -8.5]), USUAL, 0),
        call(array([-4.0, -6.0, -6.5]), array([-6.0, -1.0, -6.0, -6.0]), 2),
        call(array([0.0, -1.0, 0.5]), array([2.0, 0.0, 1.0]), 0),
    ],
)
alarms.mistake(
    "alarm at the threshold",
    "A score equal to the threshold raised an alarm. It has to be strictly below.",
    {"<": "<="},
)
alarms.mistake(
    "high scores flagged",
    "That flags the likely examples. An unusual one has a low density.",
    {"<": ">"},
)
alarms.mistake(
    "threshold from the new scores",
    "The threshold came from the scores being judged. It must come from the usual ones.",
    {"usual_scores": "scores"},
)
alarms.mistake(
    "not sorted",
    "The usual scores come in no order. Put them in order before counting along them.",
    {"np.sort(usual_scores)": "usual_scores"},
)


@alarms.hidden
def thresholds(rng: Rng) -> Cases:
    """New scores on both sides of the threshold."""
    for n, allowed in [(10, 2), (30, 1), (20, 7)]:
        usual = rng.normal(-4, 1, n)
        yield call(rng.permutation(np.r_[usual - 1e-6, rng.normal(-6, 2, 5)]), usual, allowed)


@alarms.hidden
def tied_scores(rng: Rng) -> Cases:
    """Scores equal to the threshold, none or nearly all allowed, and a threshold of 0."""
    for allowed in (0, 3, 9):
        yield call(rng.permutation(np.arange(-8, 1, 0.5)), -1.0 * rng.integers(1, 6, 10), allowed)
    yield call(array([-0.5, 0.0, 0.5, 1.0]), rng.permutation([-1.0, 0.0, 0.0, 1.0, 2.0]), 1)


seating_chances = Exercise(
    answers.seating_chances, [call([3, 1], 1.0), call([1, 4, 2], 0.5), call([], 2.0), call([], 0.5)]
)
seating_chances.mistake(
    "alpha left out of the total",
    "Those chances sum to more than 1. The new table's share belongs in the total too.",
    {"(sum(counts) + alpha)": "sum(counts)"},
)
seating_chances.mistake(
    "new table first",
    "The numbers are right, but the new table should come last.",
    {"[*counts, alpha]": "[alpha, *counts]"},
)
seating_chances.mistake(
    "alpha rounded down",
    "A fractional alpha was stored in an array of integers, which dropped its fraction.",
    {"alpha])": "alpha], dtype=int)"},
)
seating_chances.mistake(
    "list extended",
    "`append` changed the caller's list. Build a new one.",
    "counts.append(alpha)\nreturn np.array(counts) / sum(counts)",
)


@seating_chances.hidden
def busy_rooms(rng: Rng) -> Cases:
    """Several tables."""
    for k in (2, 3, 7):
        yield call(rng.integers(1, 20, k).tolist(), rng.uniform(0.2, 5))


@seating_chances.hidden
def quiet_rooms(rng: Rng) -> Cases:
    """An empty room, and a single table."""
    for counts in ([], [1], [40]):
        yield call(counts, rng.uniform(0.1, 3))
    yield call([], rng.uniform(0.1, 0.9))


def many_evenings(
    function: Callable[..., Any], counts: list[int], arrivals: int, alpha: float, rng: Rng
) -> Any:
    """seat_customers({counts}, {arrivals}, {alpha}, rng), 1,800 times"""
    from collections import Counter
    from copy import deepcopy

    def draws(count: int, rng: Rng) -> list[Any]:
        return [tuple(function(list(counts), arrivals, alpha, rng)) for _ in range(count)]

    first, drawn = draws(20, deepcopy(rng)), draws(1800, rng)
    function(counts, arrivals, alpha, rng)  # Shows whether it changes its argument.
    return Counter(drawn), first, drawn[:20]


def seating_shares(result: Any, counts: list[int], arrivals: int, *case: Any) -> Any:
    """The evenings in summary (a share may be off by 0.1)"""
    tally, first, again = result
    rooms = [list(room) for room in tally]
    width = len(counts) + arrivals
    padded = np.array([(room + [0] * width)[:width] for room in [counts, *rooms]])
    gains = padded[1:] - padded[0]
    return {
        "share in which table i gains more than j": np.average(
            gains[:, :, None] > np.arange(max(arrivals, 1)), axis=0, weights=[*tally.values()]
        ),
        "everyone seated once": bool((gains >= 0).all())
        and all(sum(room) == sum(counts) + arrivals for room in rooms),
        "no empty tables": all(0 not in room for room in rooms),
        "same seed, same seating": first == again,
    }


# A share of 1,800 independent evenings differs between two right answers with a standard error of
# at most sqrt(2 * 0.25 / 1800) = 0.0167, and 0.1 is six of those. By Hoeffding, it is off by more
# with probability under 2 exp(-1800 * 0.1²) = 3e-8. The hidden cases compare 13 shares, so a right
# answer fails less than once in a million courses. Counting one customer too many in the total
# moves a share by 1/6 when alpha is near 1, which is four standard errors beyond the tolerance.
seat_customers = Exercise(
    answers.seat_customers,
    [
        call([1, 7], 1, 2.0, Seed(1)),
        call([], 3, 1.0, Seed(2)),
        call([2], 2, 6.0, Seed(3)),
        call([2, 1], 0, 1.0, Seed(4)),
    ],
    driver=many_evenings,
    view=seating_shares,
    rtol=0,
    atol=0.1,
)
seat_customers.mistake(
    "chances ignored",
    "Every table was equally likely. A crowded table should attract more customers.",
    {", p=seating_chances(tables, alpha)": ""},
)
seat_customers.mistake(
    "likeliest table",
    "Every customer took the likeliest table. The choice should be drawn at random.",
    {"rng.choice(len(tables) + 1, p=": "np.argmax("},
)
seat_customers.mistake(
    "chances never updated",
    "Each customer saw the room as it was at the start. Earlier arrivals change the chances.",
    {
        "len(tables) + 1, p=seating_chances(tables": "len(counts) + 1, p=seating_chances(counts",
        "table == len(tables)": "table == len(counts)",
    },
)
seat_customers.mistake(
    "counts overwritten",
    "The customers were added to the caller's list. Start from a copy.",
    {"list(counts)": "counts"},
)


@seat_customers.hidden
def crowded_tables(rng: Rng) -> Cases:
    """How often customers join a crowded table, a quiet one or a new one."""
    yield call(rng.permutation([9, 1, 1]).tolist(), 1, rng.uniform(3, 4), seed(rng))
    yield call([1], 2, rng.uniform(0.9, 1.1), seed(rng))


@seat_customers.hidden
def empty_rooms(rng: Rng) -> Cases:
    """A room that starts empty, and no arrivals."""
    yield call([], 1, rng.uniform(0.2, 0.9), seed(rng))
    yield call(rng.integers(1, 9, 2).tolist(), 0, 1.0, seed(rng))


NARROW, WIDE = (array([1.0]), line(0), line(1)), (array([1.0]), line(0), line(100))
novelty = Exercise(
    answers.novelty,
    [
        call(line(0, 3), NARROW, WIDE, 9, 10.0),
        call(PLANE, UNLIKE, (array([1.0]), np.zeros((1, 2)), np.full((1, 2), 9.0)), 2, 0.5),
        call(line(1, 500), TWINS, WIDE, 1, 1.0),
    ],
)
novelty.mistake(
    "no prior",
    "That compares the two densities alone. Weight them by `alpha` and by `seen`.",
    {"np.log(alpha) + ": "", "np.log(seen) + ": ""},
)
novelty.mistake(
    "old for new",
    "That is the probability of joining a known table. We want the rest.",
    {"np.exp(new": "np.exp(old"},
)
novelty.mistake(
    "underflow",
    "Far from both mixtures that is 0/0. Stay in logs until the last step.",
    {"np.exp(new - np.logaddexp(new, old))": "np.exp(new) / (np.exp(new) + np.exp(old))"},
)


def some_broad(rng: Rng, d: int) -> Mixture:
    return array([1.0]), rng.normal(size=(1, d)), rng.uniform(10, 20, (1, d))


@novelty.hidden
def newcomers(rng: Rng) -> Cases:
    """Examples near the known components and beyond them."""
    for n, d, k in SIZES:
        X, seen = rng.normal(0, 2, (n, d)), int(rng.integers(5, 50))
        yield call(X, some_mixture(rng, k, d), some_broad(rng, d), seen, rng.uniform(0.2, 4))


@novelty.hidden
def strangers(rng: Rng) -> Cases:
    """Examples far from both mixtures, a single example seen, and zeros."""
    for n, d, k in SIZES[:2]:
        X = rng.normal(size=(n, d))
        X[::2] += 400
        yield call(X, some_mixture(rng, k, d), some_broad(rng, d), 1, rng.uniform(0.2, 4))
    X = with_zeros(rng, 5, 2)
    yield call(X, some_mixture(rng, 2, 2), some_broad(rng, 2), 1, rng.uniform(0.1, 0.9))


def fitted_parameters(fit: Any, X: Any, start: Any, gain: float) -> Any:
    """The weights_, means_ and covariances_ of fit_library_mixture({X}, {start}, {gain})"""
    import warnings

    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = fit(X, start, gain)
    if not isinstance(model, GaussianMixture):
        raise TypeError("fit_library_mixture must return a GaussianMixture")
    return model.weights_, model.means_, model.covariances_


# One bell, which two components take over a hundred rounds to share out.
BELL = line(-2.5, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2.5)
CLOSE = array([0.4, 0.6]), line(-0.5, 0.5), line(2, 3)
SPREAD = array([[0.0, 0.0], [1.0, 3.0], [3.0, 1.0], [2.0, -1.0], [-1.0, 2.0], [1.5, 0.5]])
fit_library_mixture = Exercise(
    answers.fit_library_mixture,
    [
        call(line(1, 5), (array([1.0]), line(0), line(9)), 0.01),
        call(line(0.001, 0.005), (array([1.0]), line(0), line(9)), 0.01),
        call(SPREAD, UNLIKE, 0.5),
        call(BELL, CLOSE, 1e-6),
    ],
    driver=fitted_parameters,
)
fit_library_mixture.mistake(
    "full covariances",
    "By default the library fits full covariances. Ours are diagonal: one variance a feature.",
    {'"diag"': '"full"', "1 / variances": "np.array([np.diag(1 / v) for v in variances])"},
)
fit_library_mixture.mistake(
    "variances for precisions",
    "The library starts from precisions, and a precision is not a variance.",
    {"1 / variances": "variances"},
)
fit_library_mixture.mistake(
    "variances padded",
    "Every variance is one millionth too large. That is a default, and in small units it matters.",
    {"reg_covar=0": "reg_covar=1e-6"},
)
fit_library_mixture.mistake(
    "gain passed as tol",
    "That stops too soon. Read what `tol` is compared with: our log-likelihood is a sum.",
    {"gain / len(X)": "gain"},
)
fit_library_mixture.mistake(
    "out of rounds",
    "The fit was cut off while it was still gaining. See how many rounds the library allows.",
    {"max_iter=1000": "max_iter=100"},
)
fit_library_mixture.equivalent("max_iter=1001", "No fit needs that many rounds.")


@fit_library_mixture.hidden
def library_fits(rng: Rng) -> Cases:
    """Overlapping groups, in large units and in small."""
    for d, k, unit in [(2, 2, 1.0), (3, 2, 0.01), (1, 3, 5.0)]:
        means = 2.5 * np.arange(k)[:, None] + rng.normal(0, 0.2, (k, d))
        X = means[np.arange(150) % k] + rng.normal(size=(150, d))
        start = some_weights(rng, k), unit * means, unit**2 * rng.uniform(2, 4, (k, d))
        yield call(unit * X, start, rng.uniform(0.2, 0.5))


@fit_library_mixture.hidden
def slow_fits(rng: Rng) -> Cases:
    """Fits that need more than a hundred rounds."""
    for shift in rng.uniform(-2, 2, 2):
        yield call(BELL + shift, (CLOSE[0], CLOSE[1] + shift, CLOSE[2]), 1e-6)
    unit = rng.uniform(0.2, 0.8)
    yield call(unit * BELL, (CLOSE[0], unit * CLOSE[1], unit**2 * CLOSE[2]), 1e-6)


fitted_log_density = Exercise(
    answers.fitted_log_density,
    [
        call(line(1, 5), line(3), 1, 0.01),
        call(SPREAD * [1, 10], PLANE, 1, 0.01),
        call(line(0, 30, 1, 33, 2, 36), line(1, 20), 2, 0.1),
        call(SPREAD * [1, 10], PLANE, 2, 0.3),
        call(BELL + 1, line(0, 4), 2, 0.1),
        call(line(0, 0.5), line(0.25), 1, 0.01),
    ],
)
fitted_log_density.bug(
    """
    # On a common scale, one floor and one start suit every column, whatever its units.
    centre, scale = X.mean(axis=0), X.std(axis=0)
    Z = (X - centre) / scale

    start = np.full(k, 1 / k), Z[:k], np.ones(Z[:k].shape)
    mixture, _ = fit_mixture(Z, start, 30, floor)

    # New rows are standardised by the training rows, never by their own statistics.
    Z_new = (X_new - centre) / scale
    return log_density(Z_new, mixture)
    """
)
IN_OWN_UNITS = "log_density(X_new, (weights, centre + scale * means, scale**2 * variances))"
IN_STANDARD_UNITS = "log_density((X_new - centre) / scale, (weights, means, variances))"
fitted_log_density.mistake(
    "scaling removed",
    "That is a true density, but the start and the floor are now in the raw units. The fit must "
    "still be made on standardised columns.",
    {"X.mean(axis=0), X.std(axis=0)": "0, 1"},
)
fitted_log_density.mistake(
    "corrected the wrong way",
    "That doubles the error. If the same probability is spread more widely, is it denser?",
    {IN_OWN_UNITS: IN_STANDARD_UNITS + " + np.log(scale).sum()"},
)
fitted_log_density.mistake(
    "one correction for all columns",
    "That is right for one column. With several, every one of them has been stretched.",
    {IN_OWN_UNITS: IN_STANDARD_UNITS + " - np.log(scale).mean()"},
)
fitted_log_density.mistake(
    "variances scaled like deviations",
    "The means are back in their own units, but the variances are not. A variance is a square.",
    {"scale**2": "scale"},
)
fitted_log_density.mistake(
    "logarithm divided",
    "That rescales the logarithm of the density. It is the density that is out by a factor.",
    {IN_OWN_UNITS: IN_STANDARD_UNITS + " / scale.prod()"},
)

fitted_log_density.equivalent("X.mean(axis=None)", "Any shift of the columns is undone at the end.")
for weight in ("1 * k", "2 / k"):
    fitted_log_density.equivalent(weight, "Equal weights cancel in the first E step.")


@fitted_log_density.hidden
def large_units(rng: Rng) -> Cases:
    """Several columns, each in its own units."""
    for n, d, k in SIZES:
        rows = rng.normal(rng.uniform(-9, 9, d), rng.uniform(3, 20, d), (6 * n + 4, d))
        yield call(rows[4:], rows[:4], k, rng.uniform(0.05, 0.3))


@fitted_log_density.hidden
def small_units(rng: Rng) -> Cases:
    """Small units, a single new row, zeros and repeated rows."""
    for d in (1, 3):
        rows = rng.normal(1, rng.uniform(0.001, 0.1, d), (41, d))
        yield call(rows[1:], rows[:1], 3, 0.2)
    yield call(with_zeros(rng, 30, 2) / 10, with_zeros(rng, 4, 2) / 10, 2, 0.2)


def public_patches() -> Any:
    """The split that the notebook loads."""
    from coursekit.data import landsat

    return landsat.split()


def class_mixtures(k: int) -> str:
    """A baseline with k components for each class, on the central pixel of each patch."""
    return f"""
    known, wanted = (S.reshape(-1, 9, 4)[:, 4] for S in (X, X_new))
    scores = np.zeros((len(X_new), 6))
    for c in range(6):
        own = known[y == c]
        start = np.full({k}, 1 / {k}), own[:{k}], np.tile(own.var(axis=0), ({k}, 1))
        (weights, means, variances), _ = fit_mixture(own, start, 15, 4.0)
        terms = np.log(variances) + (wanted[:, None] - means) ** 2 / variances
        scores[:, c] = logsumexp(np.log(len(own) * weights) - np.nansum(terms, axis=2) / 2, axis=1)
    return 0.99 * np.exp(scores - logsumexp(scores, axis=1)[:, None]) + 0.01 / 6
    """


map_land = Scored(
    answers.map_land,
    public_patches,
    metrics.log_loss,
    top="mixtures that weigh the whole patch fairly",
    forbidden=["sklearn"],
)
map_land.baseline(
    "the same probabilities for every patch",
    0,
    "return np.tile(np.bincount(y) / len(y), (len(X_new), 1))",
)
map_land.baseline("one component for each class, on the central pixel", 0.35, class_mixtures(1))
map_land.baseline("a small mixture for each class, on the central pixel", 0.7, class_mixtures(3))


@map_land.hidden
def hidden_patches(rng: Rng) -> Any:
    """Public patches to learn from, and patches from strips that only the grader has."""
    X_new, y_new = sample(rng, 1800, *landsat.read(HIDDEN / "landsat.npz"))
    return *sample(rng, landsat.TRAINING, *landsat.read()), landsat.lose_bands(X_new, rng), y_new
