"""Tests of 14-neural-networks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import array

from course_utils.authoring import Cases, Exercise, Rng, Scored, Seed, call, metrics, sample, seed
from course_utils.reference import neural_networks as answers
from course_utils.reference.neural_networks import Layers
from coursekit.data import garments

from .data import HIDDEN

KINDS = ["relu", "tanh", "sigmoid"]
SIZES = [(5, 3, 2), (4, 4, 4), (3, 2, 6)]
THIN_SIZES = [(1, 3, 2), (4, 1, 3), (3, 2, 1)]
X2, A2 = array([[1.0, 2.0], [0.0, -1.0]]), array([[1.0, 1.0], [3.0, -1.0]])


def network(rng: Rng, *widths: int) -> Layers:
    return [
        (rng.normal(0, 0.7, (outputs, inputs)), rng.normal(0.2, 0.5, outputs))
        for inputs, outputs in zip(widths, widths[1:])
    ]


def sparse(rng: Rng, *shape: int) -> np.ndarray:
    """Normal values, of which the first and every third after it are exactly 0."""
    values = rng.normal(size=shape)
    values.flat[::3] = 0
    return values


def sparse_network(rng: Rng, *widths: int) -> Layers:
    """Some weights and biases of each layer are exactly 0."""
    return [(sparse(rng, k, d), sparse(rng, k)) for d, k in zip(widths, widths[1:])]


def chain(*pairs: tuple[float, float]) -> Layers:
    """A network with one unit in each layer."""
    return [(array([[weight]]), array([bias])) for weight, bias in pairs]


TINY = chain((2.0, 1.0), (-1.0, 0.0))
DEEP = chain((0.5, 0.0), (2.0, -1.0), (3.0, 1.0))
WIDE = [(A2, array([0.0, -2.0])), (array([[2.0, -1.0]]), array([0.5]))]

linear = Exercise(
    answers.linear,
    [call(X2[:1], A2, array([0.0, 5.0])), call(X2, A2, array([1.0, -1.0]))],
)
linear.mistake(
    "not transposed",
    "That takes a unit's weights from a column of `A`. Each unit has a row.",
    {"A.T": "A"},
)
linear.mistake("no bias", "The biases are missing.", {" + b": ""})
linear.mistake(
    "examples in columns",
    "The numbers are right, but each example's scores should be in a row.",
    "return A @ X.T + b[:, None]",
)


@linear.hidden
def layers(rng: Rng) -> Cases:
    """Layers of several inputs and outputs."""
    for n, d, k in SIZES:
        yield call(rng.normal(size=(n, d)), *network(rng, d, k)[0])


@linear.hidden
def thin_layers(rng: Rng) -> Cases:
    """One example, one input, one output, and zeros."""
    for n, d, k in THIN_SIZES:
        yield call(rng.normal(size=(n, d)), *network(rng, d, k)[0])
    yield call(sparse(rng, 4, 2), *sparse_network(rng, 2, 4)[0])


def spread_of_entries(layer: Any, inputs: int, *case: Any) -> dict[str, Any]:
    """A summary of the entries, in units of 1/√inputs"""
    summary = {}
    for name, entries in zip("Ab", layer, strict=True):
        scaled = np.asarray(entries, dtype=float) * inputs**0.5
        summary[name] = {
            "shape": scaled.shape,
            "between -1 and 1": bool(np.abs(scaled).max() < 1 + 1e-6),
            "mean": float(scaled.mean()),
            "twice the mean size": float(2 * np.abs(scaled).mean()),
            "share that differ": np.unique(scaled).size / scaled.size,
        }
    return summary


# Both means are over at least 2,000 draws of deviation 0.577, so their standard error is at most
# 0.0129. Six errors of a difference make 0.11.
new_layer = Exercise(
    answers.new_layer,
    [call(4, 2000, Seed(0)), call(2, 2500, Seed(1))],
    view=spread_of_entries,
    rtol=0,
    atol=0.11,
)
new_layer.equivalent("np.maximum(np.sqrt(inputs), 1)", "A layer has at least one input.")
new_layer.mistake(
    "scaled by the outputs",
    "The limit depends on how many terms a unit adds up, which is its number of inputs.",
    {"sqrt(inputs)": "sqrt(outputs)"},
)
new_layer.mistake(
    "no square root", "The limit is too small. It needs a square root.", {"np.sqrt": ""}
)
new_layer.mistake(
    "zero biases",
    "Some libraries start the biases at 0. Here they are drawn like the weights.",
    {"rng.uniform(-limit, limit, outputs)": "np.zeros(outputs)"},
)
new_layer.mistake(
    "transposed",
    "`A` needs a row for each output, and a column for each input.",
    {"(outputs, inputs)": "(inputs, outputs)"},
)


@new_layer.hidden
def several_inputs(rng: Rng) -> Cases:
    """Layers with several inputs."""
    yield call(3, 2100, seed(rng))
    yield call(9, 2000, seed(rng))


@new_layer.hidden
def few_inputs(rng: Rng) -> Cases:
    """Layers with one or two inputs."""
    yield call(1, 2200, seed(rng))
    yield call(2, 2000, seed(rng))


activate = Exercise(
    answers.activate,
    [
        call(array([[-2.0, 3.0]]), "relu"),
        call(array([[0.0], [1.0]]), "tanh"),
        call(array([-1000.0, 0.0, 1.0, 1000.0]), "sigmoid"),
        call(array([-1000.0, 1000.0]), "tanh"),
        call(array([0.0, 0.5]), "relu"),
    ],
)
activate.mistake(
    "largest entry",
    "`np.max` finds the largest along an axis. `np.maximum` compares entry by entry.",
    {"np.maximum": "np.max"},
)
activate.mistake(
    "a step for ReLU",
    "That is ReLU's slope. ReLU itself passes a positive score on unchanged.",
    {"np.maximum(Z, 0)": "1.0 * (Z > 0)"},
)
activate.mistake(
    "tanh overflows",
    "Built from exponentials, tanh becomes inf / inf for a large score. NumPy has its own.",
    {"np.tanh(Z)": "(np.exp(Z) - np.exp(-Z)) / (np.exp(Z) + np.exp(-Z))"},
)
activate.mistake(
    "sigmoid backwards", "That sigmoid falls as the score rises.", {"expit(Z)": "expit(-Z)"}
)


@activate.hidden
def ordinary_scores(rng: Rng) -> Cases:
    """Tables of scores, with each activation."""
    for kind in KINDS:
        yield call(rng.normal(0, 2, (4, 5)), kind)


@activate.hidden
def extreme_scores(rng: Rng) -> Cases:
    """Vectors with zeros and very large scores."""
    for kind in KINDS:
        yield call(np.append(rng.normal(size=3), [0.0, 900.0, -900.0]), kind)


forward = Exercise(
    answers.forward,
    [
        call(TINY, array([[1.0]]), "relu"),
        call(WIDE, X2, "relu"),
        call(DEEP, array([[-1.0]]), "tanh"),
        call(TINY[:1], array([[-3.0]]), "sigmoid"),
    ],
)
forward.mistake(
    "last layer activated",
    "The last layer's scores went through the activation. They should be left as they are.",
    {"[*values, linear(values[-1], A, b)]": "[*values, activate(linear(values[-1], A, b), kind)]"},
)
forward.mistake(
    "input left out", "The list should begin with `X` itself.", {"[*values,": "[*values[1:],"}
)
forward.mistake(
    "no activation",
    "The hidden values in the list should have been through the activation.",
    {"activate(linear(values[-1], A, b), kind)": "linear(values[-1], A, b)"},
)
forward.mistake("always ReLU", "Use the activation that `kind` names.", {"kind": '"relu"'})


@forward.hidden
def one_hidden_layer(rng: Rng) -> Cases:
    """Networks with one hidden layer."""
    for kind, (n, d, k) in zip(KINDS, SIZES):
        yield call(network(rng, d, 4, k), rng.normal(size=(n, d)), kind)


@forward.hidden
def other_depths(rng: Rng) -> Cases:
    """Networks with no hidden layer or several, and zeros."""
    for kind, widths in zip(KINDS, [(2,), (3, 3, 2), (4, 2, 3, 1)]):
        yield call(network(rng, 3, *widths), rng.normal(size=(4, 3)), kind)
    for kind in KINDS:
        yield call(sparse_network(rng, 2, 4, 2), sparse(rng, 4, 2), kind)


SCORES = [
    call(array([[0.0, 0.0]]), array([1])),
    call(array([[1.0, 0.0, -1.0], [2.0, 0.0, 3.0]]), array([1, 0])),
    call(array([[1000.0, -1000.0]]), array([1])),
]
squared_loss = Exercise(answers.squared_loss, SCORES)
squared_loss.mistake(
    "mean over the classes too",
    "That averages over every entry. Sum over the classes, and average over the examples.",
    {"/ n": "/ (n * k)"},
)
squared_loss.mistake(
    "sigmoid's slope left out",
    "That is the gradient in the outputs. To reach the scores, go back through the sigmoid.",
    {" * P * (1 - P)": ""},
)
squared_loss.mistake(
    "lost factor of 2", "Differentiating a square brings down a 2.", {"2 * errors": "errors"}
)
squared_loss.mistake(
    "gradient of the sum",
    "The loss is a mean over the examples, so its gradient is divided by n too.",
    {"(1 - P) / n": "(1 - P)"},
)

log_loss = Exercise(answers.log_loss, SCORES)
log_loss.mistake(
    "softmax over the whole table",
    "Each example's probabilities must sum to 1 on their own. Check the axis.",
    {", axis=1": ""},
)
log_loss.mistake(
    "log of zero",
    "A tiny probability was rounded to 0 before its log was taken. Work with logs from the start.",
    {"-np.sum(T * log_P)": "-np.sum(np.log(np.exp(log_P)[T == 1]))"},
)
log_loss.mistake(
    "gradient of the sum",
    "The loss is a mean over the examples, so its gradient is divided by n too.",
    {"- T) / n": "- T)"},
)
log_loss.mistake(
    "sign flipped",
    "That gradient points downhill. Raising the right class's score should lower the loss.",
    {"np.exp(log_P) - T": "T - np.exp(log_P)"},
)


@log_loss.hidden
@squared_loss.hidden
def score_tables(rng: Rng) -> Cases:
    """Several examples and classes."""
    for n, k in [(6, 2), (4, 4), (9, 3)]:
        yield call(rng.normal(0, 2, (n, k)), rng.permutation(n) % k)


@log_loss.hidden
@squared_loss.hidden
def hard_score_tables(rng: Rng) -> Cases:
    """One example, absent classes, and scores that are very large, tied or 0."""
    yield call(rng.normal(size=(1, 3)), array([1]))
    yield call(rng.normal(size=(3, 5)), rng.integers(3, size=3))
    yield call(rng.normal(size=(3, 3)) + [1000, 0, -1000], array([2, 0, 1]))
    scores = array([[0, 0, 0], [1, 1, 0], [0, -2, -1], [2, 0, 2]]) * rng.uniform(0.5, 2)
    yield call(scores, array([0, 1, 0, 2]))
    yield call(sparse(rng, 3, 2), np.zeros(3, dtype=int))


linear_backward = Exercise(
    answers.linear_backward,
    [
        call(X2[:1], array([[3.0, -1.0]]), array([[10.0]])),
        call(X2, A2, array([[1.0, 2.0], [5.0, 0.0]])),
    ],
)
linear_backward.mistake(
    "weights' gradient transposed",
    "The gradient in `A` is transposed. Like `A`, it needs a row for each output.",
    {"G.T @ X": "X.T @ G"},
)
linear_backward.mistake(
    "averaged twice",
    "`G` already holds the loss's 1/n. Add up over the examples, and do not divide again.",
    {"G.T @ X": "G.T @ X / len(X)", "G.sum": "G.mean"},
)
linear_backward.mistake(
    "biases summed the wrong way",
    "Each unit has one bias, shared by all the examples. Sum over the examples.",
    {"axis=0": "axis=1"},
)


@linear_backward.hidden
def layer_gradients(rng: Rng) -> Cases:
    """Layers of several inputs and outputs."""
    for n, d, k in SIZES:
        yield call(rng.normal(size=(n, d)), rng.normal(size=(k, d)), rng.normal(size=(n, k)))


@linear_backward.hidden
def thin_layer_gradients(rng: Rng) -> Cases:
    """One example, one input, one output, and zeros."""
    for n, d, k in THIN_SIZES:
        yield call(rng.normal(size=(n, d)), rng.normal(size=(k, d)), rng.normal(size=(n, k)))
    yield call(sparse(rng, 5, 2), sparse(rng, 4, 2), sparse(rng, 5, 4))


activation_backward = Exercise(
    answers.activation_backward,
    [
        call(array([[0.5]]), array([[8.0]]), "tanh"),
        call(array([[0.0, 0.5, 3.0]]), array([[4.0, 5.0, -6.0]]), "relu"),
        call(array([[0.25], [1.0]]), array([[16.0], [3.0]]), "sigmoid"),
    ],
)
activation_backward.mistake(
    "activated twice",
    "`H` has already been through the activation. Do not apply it again.",
    {"H**2": "np.tanh(H) ** 2", "H * (1 - H)": "expit(H) * (1 - expit(H))"},
)
activation_backward.mistake(
    "silent ReLU passes gradient",
    "A ReLU's output is never negative. Where it is 0, nothing should pass back.",
    {">": ">="},
)
activation_backward.mistake(
    "slope alone",
    "That is the activation's slope. The chain rule multiplies it by the incoming gradient.",
    {"G *": "1.0 *"},
)


@activation_backward.hidden
def slopes(rng: Rng) -> Cases:
    """Tables of outputs, with each activation."""
    for kind in KINDS:
        yield call(answers.activate(rng.normal(size=(4, 5)), kind), rng.normal(size=(4, 5)), kind)


@activation_backward.hidden
def flat_slopes(rng: Rng) -> Cases:
    """Outputs where the activation is flat, and gradients of 0."""
    for kind in KINDS:
        H = answers.activate(array([[-50.0, 0.0, 50.0, rng.uniform(0.1, 1)]]), kind)
        yield call(H, rng.normal(size=(1, 4)), kind)
    for kind in KINDS:
        yield call(answers.activate(sparse(rng, 2, 4), kind), sparse(rng, 4, 2).T.copy(), kind)


def after_forward(layers: Layers, X: np.ndarray, G: np.ndarray, kind: str) -> tuple:
    return call(layers, answers.forward(layers, X, kind), G, kind)


backward = Exercise(
    answers.backward,
    [
        after_forward(TINY, array([[1.0]]), array([[10.0]]), "relu"),
        after_forward(WIDE, X2, array([[1.0], [2.0]]), "relu"),
        after_forward(DEEP, array([[-1.0]]), array([[2.0]]), "tanh"),
        after_forward(TINY[:1], array([[3.0]]), array([[2.0]]), "sigmoid"),
        after_forward(WIDE, X2, array([[0.0], [2.0]]), "tanh"),
    ],
)
backward.mistake(
    "last layer first",
    "The gradients are in the order in which you found them. Return the first layer's first.",
    {"[::-1]": ""},
)
backward.mistake(
    "activation skipped",
    "The gradient went straight from one layer to the next. An activation lies between them.",
    {"activation_backward(values[i], G, kind)": "G"},
)
backward.mistake(
    "scores treated as activated",
    "The last layer has no activation, so `G` goes into it as it is.",
    {"gradients = []": "gradients, G = [], activation_backward(values[-1], G, kind)"},
)
backward.equivalent("i >= 0", "The gradient passed back from the first layer is never used.")


@backward.hidden
def shallow_networks(rng: Rng) -> Cases:
    """Networks with one hidden layer."""
    for kind, (n, d, k) in zip(KINDS, SIZES):
        X, G = rng.normal(size=(n, d)), rng.normal(size=(n, k))
        yield after_forward(network(rng, d, 4, k), X, G, kind)


@backward.hidden
def deep_networks(rng: Rng) -> Cases:
    """Networks with no hidden layer or several, and zeros."""
    for kind, widths in zip(KINDS * 2, [(), (3, 3), (4, 2, 3), (5, 4)]):
        X, G = rng.normal(size=(4, 3)), rng.normal(size=(4, 2))
        yield after_forward(network(rng, 3, *widths, 2), X, G, kind)
    for kind in KINDS:
        X, G = sparse(rng, 4, 2), sparse(rng, 4, 2)[::-1].copy()
        yield after_forward(sparse_network(rng, 2, 4, 2), X, G, kind)


def on_a_sum_of_cubes(
    function: Callable[..., Any], layers: Layers, gradients: Layers, direction: Layers, h: float
) -> Any:
    """gradient_check(sum_of_cubed_parameters, {layers}, {gradients}, {direction}, {h})"""

    def cubes(layers: Any) -> float:
        return float(sum(np.sum(np.asarray(part) ** 3) for layer in layers for part in layer))

    return function(cubes, layers, gradients, direction, h)


ONE, ZERO = chain((1.0, 0.0)), chain((0.0, 0.0))
gradient_check = Exercise(
    answers.gradient_check,
    [
        call(chain((2.0, 0.0)), chain((12.0, 0.0)), ONE, 1.0),
        call(TINY, chain((1.0, -2.0), (0.5, 3.0)), chain((1.0, 2.0), (3.0, -1.0)), 0.25),
        call(ZERO, ONE, ZERO, 0.5),
        call([(A2, X2[0])], [(X2, A2[1])], [(-A2, X2[1])], 0.5),
        call(chain((0.5, 0.0)), chain((0.125, 0.0)), ONE, 0.25),
    ],
    driver=on_a_sum_of_cubes,
    atol=1e-8,
)
gradient_check.mistake(
    "biases left out",
    "The claimed slope leaves out the biases, which move along the direction too.",
    {" + db @ u": ""},
)
gradient_check.mistake("divided by h", "The two neighbours are 2h apart.", {"(2 * h)": "h"})
gradient_check.mistake(
    "absolute gap",
    "That is the absolute error. Divide it by the sum of the two slopes' sizes.",
    {" / size": ""},
)
gradient_check.mistake(
    "zero over zero",
    "When both slopes are 0 they agree, and the relative error is 0.",
    {" if size else 0.0": ""},
)


def claim(rng: Rng, widths: tuple[int, ...], slip: float) -> tuple[Layers, Layers, Layers]:
    """A network, the gradients of its sum of cubes with some error added, and a direction."""
    layers = network(rng, *widths)
    gradients = answers.moved([(3 * A**2, 3 * b**2) for A, b in layers], layers, slip)
    return layers, gradients, network(rng, *widths)


@gradient_check.hidden
def wrong_gradients(rng: Rng) -> Cases:
    """Gradients that are wrong."""
    for widths in [(2, 3), (3, 2, 2), (2, 3, 2, 1), (1, 4, 2)]:
        yield call(*claim(rng, widths, 0.5), rng.uniform(0.01, 0.2))


@gradient_check.hidden
def right_gradients(rng: Rng) -> Cases:
    """Gradients that are right, and slopes that are small or 0."""
    for h in (0.5, 0.2):
        yield call(*claim(rng, (2, 3, 1), 0.0), h)
    yield call(network(rng, 1, 1), network(rng, 1, 1), ZERO, 0.1)
    for claimed in (0.0, rng.uniform(0.05, 0.15)):
        yield call(chain((0.5, 0.0)), chain((claimed, 0.0)), ONE, 0.125)


def two_epochs(function: Callable[..., Any], n: int, size: int, rng: Rng) -> Any:
    """[minibatches({n}, {size}, rng) for epoch in range(2)]"""
    return [function(n, size, rng) for _ in range(2)]


def cut_and_shuffle(epochs: Any, n: int, *case: Any) -> dict[str, Any]:
    """A summary of the batches"""
    first, second = (np.concatenate(list(epoch)) for epoch in epochs)
    summary: dict[str, Any] = {
        "sizes": [len(batch) for batch in epochs[0]],
        "integers": all(np.asarray(batch).dtype.kind in "iu" for batch in epochs[0]),
        "every index once": np.array_equal(np.sort(first), np.arange(n)),
    }
    if n >= 2000:  # A short shuffle can look like anything.
        summary["mean distance moved, over n"] = np.mean(np.abs(first - np.arange(n))) / n
        summary["mean gap between neighbours, over n"] = np.mean(np.abs(np.diff(first))) / n
        summary["share in the same place next epoch"] = np.mean(first == second)
    return summary


# The mean distances have standard errors of at most 0.27 / sqrt(2000) = 0.006, allowing for the
# correlation of neighbouring gaps. Six errors of a difference make 0.051.
minibatches = Exercise(
    answers.minibatches,
    [call(7, 3, Seed(0)), call(2000, 500, Seed(1)), call(2, 5, Seed(2))],
    driver=two_epochs,
    view=cut_and_shuffle,
    rtol=0,
    atol=0.06,
)
minibatches.mistake(
    "not shuffled", "The indices are still in order.", {"rng.permutation": "np.arange"}
)
minibatches.mistake(
    "sizes evened out",
    "`np.array_split` evens out the sizes. Every batch but the last should be full.",
    "return np.array_split(rng.permutation(n), -(-n // size))",
)
minibatches.mistake(
    "with replacement",
    "Some examples come up twice and others never. An epoch visits each exactly once.",
    {"rng.permutation(n)": "rng.integers(n, size=n)"},
)
minibatches.mistake(
    "own generator",
    "Every epoch has the same order. Draw from the `rng` that you were given.",
    {"rng.": "np.random.default_rng(0)."},
)


@minibatches.hidden
def long_epochs(rng: Rng) -> Cases:
    """Many examples, with and without some left over."""
    yield call(2100, 300, seed(rng))
    yield call(2000 + int(rng.integers(1, 40)), 250, seed(rng))


@minibatches.hidden
def short_epochs(rng: Rng) -> Cases:
    """Batches of one, and batches as large as the data or larger."""
    for n, size in [(5, 1), (6, 6), (3, 8), (10, 3)]:
        yield call(n, size, seed(rng))


def with_a_simple_loss(
    function: Callable[..., Any],
    layers: Layers,
    X: np.ndarray,
    y: np.ndarray,
    batches: list[np.ndarray],
    kind: str,
    step_size: float,
) -> Any:
    """train({layers}, {X}, {y}, {batches}, {kind}, sum_of_squared_gaps_from_y, {step_size})"""

    def loss(scores: Any, labels: Any) -> tuple[float, np.ndarray]:
        gaps = np.asarray(scores) - np.asarray(labels)[:, None]
        return float(np.sum(gaps**2)), 2 * gaps

    return function(layers, X, y, batches, kind, loss, step_size)


X1, Y1 = array([[1.0], [2.0]]), array([1, 0])
train = Exercise(
    answers.train,
    [
        call(ZERO, X1, Y1, [array([0])], "relu", 0.25),
        call(TINY, X1, Y1, [array([1]), array([0, 1])], "tanh", 0.1),
        call(TINY, X1, Y1, [], "relu", 0.1),
        call(TINY, array([[0.0], [2.0]]), Y1, [array([0, 1])], "relu", 0.1),
    ],
    driver=with_a_simple_loss,
)
train.mistake("uphill", "Those steps climb. Move against the gradient.", {"-step": "step"})
train.mistake(
    "whole data every step",
    "Every step used all the examples. Each should see only its own batch.",
    {"[rows]": ""},
)
train.mistake(
    "loss after the step",
    "The layers are right, but each loss was measured after its step. Record the one before.",
    {"append(value)": "append(loss(forward(layers, X[rows], kind)[-1], y[rows])[0])"},
)


def training_run(rng: Rng, widths: tuple[int, ...], sizes: list[int], kind: str) -> tuple:
    X, y = rng.normal(size=(8, widths[0])), rng.permutation(8) % 2
    batches = [rng.permutation(8)[:size] for size in sizes]
    return call(network(rng, *widths), X, y, batches, kind, rng.uniform(0.002, 0.01))


@train.hidden
def training_runs(rng: Rng) -> Cases:
    """Several batches, with one hidden layer."""
    for kind in KINDS:
        yield training_run(rng, (3, 4, 2), [3, 3, 2], kind)


@train.hidden
def odd_training_runs(rng: Rng) -> Cases:
    """No batches, batches of one, other depths, and zeros."""
    yield training_run(rng, (2, 3, 2), [], "relu")
    yield training_run(rng, (3, 2), [1, 1, 1], "relu")
    yield training_run(rng, (2, 3, 3, 2), [4, 1], "tanh")
    X, y, batches = sparse(rng, 4, 2), array([0, 1, 0, 1]), [array([0]), array([3, 0, 2])]
    yield call(sparse_network(rng, 2, 4, 2), X, y, batches, "tanh", rng.uniform(0.002, 0.01))


def fit_then_predict(
    fit: Any, X: Any, y: Any, units: int, kind: str, size: int, eta: float, epochs: int
) -> Any:
    """fit_library_network({X}, {y}, {units}, {kind}, {size}, {eta}, {epochs}).predict_proba({X})"""
    from sklearn.base import BaseEstimator

    model = fit(X, y, units, kind, size, eta, epochs)
    if not isinstance(model, BaseEstimator):
        raise TypeError("fit_library_network must return a scikit-learn model")
    return model.predict_proba(X)


X3, Y3 = array([[-1.0], [0.5], [2.0]]), array([0, 1, 2])
fit_library_network = Exercise(
    answers.fit_library_network,
    [
        call(X3, Y3, 2, "tanh", 2, 0.5, 5),
        call(X3, Y3, 3, "sigmoid", 1, 0.5, 3),
        call(X3, Y3, 2, "relu", 3, 1e-5, 15),
        call(np.eye(3), Y3, 2, "tanh", 2, 0.5, 2),
    ],
    driver=fit_then_predict,
)
fit_library_network.mistake(
    "default solver",
    "The library's default is Adam, which gives each parameter a learning rate of its own.",
    {'solver="sgd",': ""},
)
fit_library_network.mistake(
    "default momentum",
    "Each of your steps carries on part of the step before. Ours use the latest gradient alone.",
    {"momentum=0,": ""},
)
fit_library_network.mistake(
    "default penalty",
    "Very close. The library adds a small penalty on the weights, unless it is told not to.",
    {"alpha=0,": ""},
)
fit_library_network.mistake(
    "default momentum and penalty",
    'Even with "sgd", the library adds something to each step, and something to the loss. Read '
    "every default.",
    {"momentum=0,": "", "alpha=0,": ""},
)
fit_library_network.mistake(
    "shuffled", "The library shuffles the examples, unless it is told not to.", {"False": "True"}
)
fit_library_network.mistake(
    "library's name for the sigmoid",
    "The library has another name for the sigmoid.",
    {'"logistic" if kind == "sigmoid" else kind': "kind"},
)
fit_library_network.mistake(
    "stopped early",
    "`max_iter` is only a limit. `fit` stops sooner if the loss is falling slowly.",
    {
        "random_state=0,": "random_state=0, max_iter=epochs,",
        "for _ in range(epochs):": "import warnings\n    with warnings.catch_warnings():",
        "model.partial_fit(X, y, classes=np.unique(y))": (
            'warnings.simplefilter("ignore"); model.fit(X, y)'
        ),
    },
)


@fit_library_network.hidden
def short_runs(rng: Rng) -> Cases:
    """Each activation, with several sizes of batch and of step."""
    for kind, size, step_size, epochs in zip(KINDS, (4, 3, 10), (0.3, 0.6, 1e-5), (3, 4, 16)):
        X, y = rng.normal(size=(10, 3)), rng.permutation(10) % 4
        yield call(X, y, 5, kind, size, step_size * rng.uniform(0.8, 1.2), epochs)


@fit_library_network.hidden
def sparse_runs(rng: Rng) -> Cases:
    """Features that are exactly 0, and repeated examples."""
    for kind in ("relu", "tanh"):
        X = np.tile(sparse(rng, 4, 2), (2, 1))
        yield call(X, rng.permutation(8) % 3, 4, kind, 3, rng.uniform(0.2, 0.5), 3)


FLAT_BLOCK, LAST = chain((0.0, 0.0)), [(array([[0.0], [2.0]]), np.zeros(2))]
residual_gradients = Exercise(
    answers.residual_gradients,
    [
        call(2 * FLAT_BLOCK + LAST, array([[0.0]]), array([0])),
        call(chain((0.5, 0.0), (-1.0, 1.0), (1.0, -1.0)) + LAST, array([[0.5], [-1.0]]), Y1),
        call(2 * TINY[:1] + LAST, array([[0.0], [-1.0]]), Y1),
    ],
)
residual_gradients.bug(
    """
    # Going forward, keep each block's input and the change that it makes.
    inputs, changes = [X], []
    for A, b in layers[:-1]:
        changes.append(activate(linear(inputs[-1], A, b), "tanh"))
        inputs.append(inputs[-1] + changes[-1])
    loss, G = log_loss(linear(inputs[-1], *layers[-1]), y)

    # Going back, take the last layer, and then each block's activation and linear layer.
    dA, db, G = linear_backward(inputs[-1], layers[-1][0], G)
    gradients = [(dA, db)]
    for i in reversed(range(len(changes))):
        G = activation_backward(changes[i], G, "tanh")
        dA, db, G = linear_backward(inputs[i], layers[i][0], G)
        gradients.append((dA, db))
    return loss, gradients[::-1]
    """
)
residual_gradients.mistake(
    "shortcut after the slope",
    "Both of your paths go back through the tanh. Going forward, did both pass through it?",
    {"G + G_through": "G_scores + G_through"},
)
residual_gradients.mistake(
    "shortcut alone",
    "A block's input also affects the change that the block makes, and that effect is now lost.",
    {"G + G_through": "G"},
)
residual_gradients.mistake(
    "one added to the slope",
    "That is the gradient of Z + tanh(Z), where Z is the linear layer's output. What does a block "
    "add its tanh to?",
    {"G_scores = ": "G_scores = G + ", "G + G_through": "G_through"},
)
residual_gradients.mistake(
    "forward pass changed",
    "Those are the right gradients of an ordinary network. The forward pass was right as it stood.",
    {"inputs[-1] + changes[-1]": "changes[-1]", "G + G_through": "G_through"},
)


@residual_gradients.hidden
def two_blocks(rng: Rng) -> Cases:
    """Two blocks, of several widths."""
    for n, d, k in SIZES:
        yield call(network(rng, d, d, d, k), rng.normal(size=(n, d)), rng.integers(k, size=n))


@residual_gradients.hidden
def many_blocks(rng: Rng) -> Cases:
    """Deeper networks, and zeros."""
    for blocks in (3, 6):
        layers = network(rng, *[3] * (blocks + 1), 4)
        yield call(layers, rng.normal(size=(5, 3)), rng.integers(4, size=5))
    yield call(sparse_network(rng, 2, 2, 2, 3), sparse(rng, 4, 2), np.arange(4) % 3)


def public_pictures() -> Any:
    """The split that the notebook loads."""
    from coursekit.data import garments

    return garments.split()


sort_garments = Scored(
    answers.sort_garments,
    public_pictures,
    metrics.log_loss,
    top="a network that is kept from overfitting",
    forbidden=["sklearn"],
)
sort_garments.baseline("a tenth for every class", 0, "return np.full((len(X_new), 10), 0.1)")
sort_garments.baseline(
    "the network of section 6, with ten outputs",
    0.4,
    """
    rng = np.random.default_rng(0)
    layers = [new_layer(196, 16, rng), new_layer(16, 10, rng)]
    for step_size in [0.2] * 40 + [0.02] * 5:
        layers = train(layers, X, y, minibatches(len(y), 32, rng), "relu", log_loss, step_size)[0]
    return np.exp(log_softmax(forward(layers, X_new, "relu")[-1], axis=1))
    """,
)


@sort_garments.hidden
def hidden_pictures(rng: Rng) -> Any:
    """Public pictures to learn from, and pictures that only the grader has."""
    training = sample(rng, 1500, *garments.read())
    return *training, *sample(rng, 4000, *garments.read(HIDDEN / "garments.npz"))
