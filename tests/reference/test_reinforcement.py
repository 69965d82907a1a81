import functools
import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, signal, stats

from course_utils.reference import reinforcement as ours
from coursekit.data import quay


@pytest.fixture(params=range(3))
def world(request):
    rng = np.random.default_rng(request.param)
    return rng.dirichlet(np.ones(4), (4, 3)), rng.normal(size=(4, 3))


@pytest.mark.parametrize("discount", [0.0, 0.7, 1.0])
def test_returns_are_a_recursive_filter_run_backwards(discount):
    rewards = np.random.default_rng(0).normal(size=12)
    expected = signal.lfilter([1], [1, -discount], rewards[::-1])[::-1]
    assert_allclose(ours.discounted_returns(rewards.tolist(), discount), expected)


def test_only_first_visits_are_averaged():
    episodes = [([1, 0, 1], [1.0, 2.0, 8.0]), ([1], [6.0])]
    assert_allclose(ours.average_returns(episodes, 3, 0.5), [6, 5, 0])


def test_trips_on_the_quay_agree_with_its_model():
    rng, world = np.random.default_rng(0), quay.model(0.2)
    Q = ours.action_values(*world, ours.value_iteration(*world, 0.95, 100), 0.95)
    policy = ours.greedy_policy(Q, 0.1)
    sampled = ours.average_returns([quay.trip(policy, 0.2, rng) for _ in range(800)], 28, 0.95)
    exact = ours.evaluate_policy(*world, policy, 0.95)
    assert sampled[quay.START] == pytest.approx(exact[quay.START], abs=0.7)


def test_a_bandit_keeps_the_mean_of_each_arm():
    rng = np.random.default_rng(0)
    rewards = rng.normal(size=50)
    queue = iter(rewards)
    played, means = ours.play_bandit(lambda _: next(queue), lambda *_: rng.integers(3), 4, 50)
    assert_allclose(means, [*(rewards[np.array(played) == a].mean() for a in range(3)), 0])


def test_epsilon_greedy_draws_from_the_greedy_policy():
    rng, values = np.random.default_rng(0), np.array([4.0, 1.0, 4.0])
    expected = ours.greedy_policy(values[None], 0.3)[0]
    assert_allclose(expected, [0.45, 0.1, 0.45])
    counts = np.bincount([ours.epsilon_greedy(values, 0.3, rng) for _ in range(5000)])
    assert stats.chisquare(counts, 5000 * expected).pvalue > 1e-3


def test_optimism_tries_every_arm_and_then_a_worse_one_logarithmically_often():
    played, _ = ours.play_bandit(
        lambda a: [0, 1][a], lambda *s: ours.optimistic_arm(*s, 2), 2, 3000
    )
    assert played[:2] == [0, 1]
    assert 2 * np.log(3000) < played.count(0) <= 4 * np.log(3000) + 1


def test_action_values_agree_with_their_definition(world):
    P, R = world
    V = np.array([1.0, -2.0, 0.5, 3.0])
    for (s, a), value in np.ndenumerate(ours.action_values(P, R, V, 0.8)):
        assert value == pytest.approx(R[s, a] + 0.8 * np.average(V, weights=P[s, a]))


def test_a_policy_is_worth_the_sum_of_its_expected_rewards(world):
    P, R = world
    policy = np.random.default_rng(0).dirichlet(np.ones(3), 4)
    where, total = np.eye(4), np.zeros(4)
    for t in range(150):
        total += 0.8**t * np.einsum("is,sa,sa->i", where, policy, R)
        where = np.einsum("is,sa,sat->it", where, policy, P)
    assert_allclose(ours.evaluate_policy(P, R, policy, 0.8), total)


def test_value_iteration_agrees_with_a_linear_program_and_with_every_policy(world):
    P, R = world
    V = ours.value_iteration(P, R, 0.8, 150)
    rows = (0.8 * P - np.eye(4)[:, None]).reshape(-1, 4)
    assert_allclose(V, optimize.linprog(np.ones(4), rows, -R.ravel(), bounds=(None, None)).x)
    policies = map(np.array, itertools.product(np.eye(3), repeat=4))
    assert_allclose(V, np.max([ours.evaluate_policy(P, R, p, 0.8) for p in policies], axis=0))


def test_the_expected_update_is_the_look_ahead(world):
    P, R = world
    Q = np.random.default_rng(5).normal(size=(4, 3))
    updates = [ours.q_update(Q, (1, 2, R[1, 2], t, False), 1.0, 0.8) for t in range(4)]
    assert P[1, 2] @ updates == pytest.approx(ours.action_values(P, R, Q.max(axis=1), 0.8)[1, 2])
    assert ours.q_update(Q, (1, 2, 5.0, 0, True), 0.5, 0.8) == pytest.approx((Q[1, 2] + 5) / 2)


def test_q_learning_finds_the_eight_move_route():
    rng, Q = np.random.default_rng(0), np.full((28, 4), 10.0)
    for _ in range(300):
        Q, total = ours.q_episode(quay.simulator(0, rng), quay.START, Q, 0.0, 1.0, 0.95, rng)
    assert (total, len(quay.route(Q))) == (10, 9)
    assert Q[quay.START].max() == pytest.approx(10 * 0.95**7)


def test_exploring_is_the_same_as_slipping():
    Q = np.random.default_rng(0).normal(size=(28, 4))
    exploring = ours.evaluate_policy(*quay.model(0), ours.greedy_policy(Q, 0.2), 0.95)
    slipping = ours.evaluate_policy(*quay.model(0.2), ours.greedy_policy(Q, 0), 0.95)
    assert_allclose(exploring, slipping, atol=1e-12)


@pytest.mark.parametrize("slip", [0.0, 0.9])
def test_the_linear_program_agrees_with_value_iteration(slip):
    P, R = quay.model(slip)
    values = ours.value_iteration(P, R, 0.9, 400)
    assert_allclose(ours.plan_with_library(P, R, 0.9).x, values, atol=1e-6)


def test_a_log_of_stopped_drives_teaches_the_planned_values():
    step = quay.simulator(0.0, np.random.default_rng(0))
    log = []
    for state, action in np.ndindex(quay.START + 1, 4):
        arrival, reward, finished = step(state, action)
        log.append((state, action, reward, arrival, finished, True))
    Q = ours.learn_from_log(log, (quay.STATES, 4), 1.0, 0.9, 20)
    assert_allclose(Q.max(axis=1), ours.value_iteration(*quay.model(0.0), 0.9, 20))


@pytest.mark.parametrize("slip", [0.0, 0.3])
def test_the_parcels_delivered_agree_with_a_search_of_the_game_tree(slip):
    yard = ["P.#P", "D~..", ".P.S"]

    @functools.cache
    def best(place, held, left):
        mark = yard[place[0]][place[1]]
        if mark in "S~" or not left:
            return len(held) * (mark == "S")
        held, outcomes = held | {place} if mark == "P" else held, []
        for r, c in np.add(place, quay.MOVES).tolist():
            is_free = 0 <= r < 3 and 0 <= c < 4 and yard[r][c] != "#"
            outcomes.append(best((r, c) if is_free else place, held, left - 1))
        return (1 - slip) * max(outcomes) + slip * np.mean(outcomes)

    expected = [best((1, 0), frozenset(), t) for t in range(16)]
    assert_allclose(ours.parcels_delivered(yard, slip, 15), expected)
