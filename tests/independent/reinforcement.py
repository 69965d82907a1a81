"""A second solution to 21-reinforcement, written from the released notebook alone."""

import math

import numpy as np


def discounted_returns(rewards, discount):
    return [
        math.fsum(reward * discount**wait for wait, reward in enumerate(rewards[t:]))
        for t in range(len(rewards))
    ]


def average_returns(episodes, n_states, discount):
    samples = [[] for _ in range(n_states)]
    for states, rewards in episodes:
        returns = discounted_returns(rewards, discount)
        for state, value in dict(zip(states[::-1], returns[::-1])).items():
            samples[state].append(value)
    return [sum(values) / len(values) if values else 0 for values in samples]


def play_bandit(pull, choose, n_arms, rounds):
    paid, played = [[] for _ in range(n_arms)], []

    def means():
        return [sum(rewards) / len(rewards) if rewards else 0.0 for rewards in paid]

    while len(played) < rounds:
        arm = choose(np.array(means()), np.array([len(rewards) for rewards in paid]))
        paid[arm].append(pull(arm))
        played.append(arm)
    return played, means()


def epsilon_greedy(values, epsilon, rng):
    order = rng.permutation(len(values)).tolist()
    if rng.uniform() >= 1 - epsilon:
        return order[0]
    return max(order, key=lambda action: values[action])


def optimistic_arm(means, counts, boldness):
    def bound(arm):
        if counts[arm] == 0:
            return math.inf
        return means[arm] + boldness * math.sqrt(math.log(sum(counts))) / math.sqrt(counts[arm])

    return max(range(len(means)), key=bound)


def action_values(P, R, V, discount):
    return [
        [
            math.fsum(p * (reward + discount * v) for p, v in zip(chances, V))
            for chances, reward in zip(P[s], R[s])
        ]
        for s in range(len(V))
    ]


def evaluate_policy(P, R, policy, discount):
    S = len(P)
    rows = [[float(s == t) for t in range(S)] + [0.0] for s in range(S)]
    for s in range(S):
        for a, chance in enumerate(policy[s]):
            rows[s][S] += chance * R[s][a]
            for t in range(S):
                rows[s][t] -= discount * chance * P[s][a][t]
    # The diagonal dominates, so Gauss-Jordan elimination needs no pivoting.
    for s in range(S):
        rows[s] = [value / rows[s][s] for value in rows[s]]
        for t in range(S):
            if t != s:
                rows[t] = [x - rows[t][s] * y for x, y in zip(rows[t], rows[s])]
    return [row[S] for row in rows]


def value_iteration(P, R, discount, sweeps):
    V = [0] * len(P)
    for _ in range(sweeps):
        V = [max(row) for row in action_values(P, R, V, discount)]
    return V


def greedy_policy(Q, epsilon):
    policy = []
    for row in map(list, Q):
        share = (1 - epsilon) / row.count(max(row))
        policy.append([epsilon / len(row) + (share if q == max(row) else 0) for q in row])
    return policy


def q_update(Q, move, step_size, discount):
    state, action, target, next_state, done = move
    if not done:
        target += discount * max(Q[next_state])
    return (1 - step_size) * Q[state][action] + step_size * target


def q_episode(step, start, Q, epsilon, step_size, discount, rng):
    table, state, rewards = np.asarray(Q).tolist(), start, []
    while True:
        action = epsilon_greedy(table[state], epsilon, rng)
        following, reward, done = step(state, action)
        rewards.append(reward)
        move = state, action, reward, following, done
        table[state][action] = q_update(table, move, step_size, discount)
        if done:
            return table, math.fsum(rewards)
        state = following


def plan_with_library(P, R, discount):
    from scipy.optimize import linprog

    S, A = R.shape
    left = np.vstack([discount * P[:, a] - np.eye(S) for a in range(A)])
    right = np.concatenate([-R[:, a] for a in range(A)])
    return linprog(np.ones(S), left, right, bounds=(None, None))


def learn_from_log(log, shape, step_size, discount, passes):
    Q = np.zeros(shape)
    # The end of a test drive is not the end of the world, so `stopped` plays no part.
    for record in list(log)[::-1] * passes:
        Q[record[0], record[1]] = q_update(Q, record[:5], step_size, discount)
    return Q


def parcels_delivered(yard, slip, moves):
    """Recursion on the square, the parcels held and the time left, with a memory."""
    from functools import cache

    marks = {(r, c): mark for r, row in enumerate(yard) for c, mark in enumerate(row)}

    @cache
    def prospect(square, held, left):
        if marks[square] == "S":
            return len(held)
        if marks[square] == "~" or left == 0:
            return 0.0
        r, c = square
        outcomes = []
        for there in [(r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)]:
            if marks.get(there, "#") == "#":
                there = square
            load = held | {there} if marks[there] == "P" else held
            outcomes.append(prospect(there, load, left - 1))
        return (1 - slip) * max(outcomes) + slip * sum(outcomes) / 4

    depot = next(square for square, mark in marks.items() if mark == "D")
    return np.array([prospect(depot, frozenset(), left) for left in range(moves + 1)])
