import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.neural_network import MLPClassifier

from course_utils.reference import neural_networks as ours

KINDS = ["relu", "tanh", "sigmoid"]


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    layers = [ours.new_layer(*shape, rng) for shape in [(2, 5), (5, 4), (4, 3)]]
    return layers, rng.normal(size=(9, 2)), np.arange(9) % 3


def flat(layers):
    return np.concatenate([part.ravel() for layer in layers for part in layer])


def shaped(vector, like):
    entries = iter(vector)
    return [
        tuple(np.fromiter(entries, float, part.size).reshape(part.shape) for part in layer)
        for layer in like
    ]


def test_a_layer_is_a_linear_model_for_each_row_of_weights(problem):
    ((A, b), *_), X, _ = problem
    assert_allclose(ours.linear(X, A, b), np.einsum("ij,kj->ik", X, A) + b)


def test_new_entries_are_uniform_within_one_over_root_inputs():
    A, b = ours.new_layer(16, 500, np.random.default_rng(0))
    assert A.shape == (500, 16)
    for entries in (A.ravel(), b):
        assert np.abs(entries).max() <= 0.25
        assert stats.kstest(entries, stats.uniform(-0.25, 0.5).cdf).pvalue > 0.001


@pytest.mark.parametrize("kind", KINDS)
def test_prediction_and_training_agree_with_scikit_learn(problem, kind):
    layers, X, y = problem
    model = MLPClassifier(
        (5, 4),
        activation=kind.replace("sigmoid", "logistic"),
        solver="sgd",
        alpha=0,
        momentum=0,
        learning_rate_init=0.3,
    ).partial_fit(X, y, classes=[0, 1, 2])
    for (A, b), weights, biases in zip(layers, model.coefs_, model.intercepts_):
        weights[:], biases[:] = A.T, b
    scores = ours.forward(layers, X, kind)[-1]
    assert_allclose(special.softmax(scores, axis=1), model.predict_proba(X))

    batches = [np.arange(5), np.arange(5, 9)]
    trained, losses = ours.train(layers, X, y, batches, kind, ours.log_loss, 0.3)
    for rows, loss in zip(batches, losses):
        assert loss == pytest.approx(metrics.log_loss(y[rows], model.predict_proba(X[rows])))
        model.partial_fit(X[rows], y[rows])
    assert_allclose(flat(trained), flat(zip([W.T for W in model.coefs_], model.intercepts_)))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("loss", [ours.squared_loss, ours.log_loss])
def test_backpropagation_agrees_with_finite_differences(problem, kind, loss):
    layers, X, y = problem

    def f(layers):
        return loss(ours.forward(layers, X, kind)[-1], y)[0]

    values = ours.forward(layers, X, kind)
    gradients = ours.backward(layers, values, loss(values[-1], y)[1], kind)
    expected = optimize.approx_fprime(flat(layers), lambda vector: f(shaped(vector, layers)))
    assert_allclose(flat(gradients), expected, atol=1e-6)

    doubled = ours.moved(gradients, gradients, 1.0)
    assert ours.gradient_check(f, layers, gradients, layers, 1e-6) < 1e-6
    assert ours.gradient_check(f, layers, doubled, layers, 1e-6) == pytest.approx(1 / 3)


def test_only_log_loss_pushes_back_on_a_confident_mistake():
    scores, y = np.array([[1000.0, -1000.0]]), np.array([1])
    assert ours.squared_loss(scores, y)[0] == 2
    assert ours.log_loss(scores, y)[0] == 2000
    assert_allclose(ours.squared_loss(scores, y)[1], [[0, 0]])
    assert_allclose(ours.log_loss(scores, y)[1], [[1, -1]])


def test_two_relus_compute_xor():
    layers = [(np.ones((2, 2)), np.array([0, -1])), (np.array([[1, -2]]), np.zeros(1))]
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert_array_equal(ours.forward(layers, X, "relu")[-1].ravel(), [0, 1, 1, 0])


def test_an_epoch_visits_every_example_once():
    batches = ours.minibatches(23, 5, np.random.default_rng(0))
    assert [len(batch) for batch in batches] == [5, 5, 5, 5, 3]
    order = np.concatenate(batches).tolist()
    assert order != sorted(order) == list(range(23))


@pytest.mark.parametrize("kind", KINDS)
def test_the_library_network_takes_our_steps(problem, kind):
    _, X, y = problem

    def layers_after(epochs):
        model = ours.fit_library_network(X, y, 5, kind, 4, 0.3, epochs)
        return [(A.T, b) for A, b in zip(model.coefs_, model.intercepts_)]

    batches = 3 * np.split(np.arange(9), [4, 8])
    expected = ours.train(layers_after(1), X, y, batches, kind, ours.log_loss, 0.3)[0]
    assert_allclose(flat(layers_after(4)), flat(expected))


def test_residual_gradients_agree_with_finite_differences(problem):
    _, X, y = problem
    rng = np.random.default_rng(1)
    layers = [ours.new_layer(2, outputs, rng) for outputs in (2, 2, 2, 3)]

    def loss(vector):
        H, (*blocks, (last, offset)) = X, shaped(vector, layers)
        for A, b in blocks:
            H = H + np.tanh(H @ A.T + b)
        return metrics.log_loss(y, special.softmax(H @ last.T + offset, axis=1))

    value, gradients = ours.residual_gradients(layers, X, y)
    assert_allclose(value, loss(flat(layers)))
    assert_allclose(flat(gradients), optimize.approx_fprime(flat(layers), loss), atol=1e-6)
