import numpy as np


def worth_of_tests(joint, known, budget):
    table = joint.copy()
    for test, result in known.items():
        table = table * (np.indices(joint.shape)[test + 1] == result)
    table = table / table.sum()
    worth = []
    for t in range(joint.ndim - 1):
        pair = table.sum(axis=tuple(a for a in range(1, joint.ndim) if a != t + 1))
        bits = mutual_information(pair)
        if budget > 1:
            # Then take the best of the other tests.
            bits += max(worth_of_tests(table, {}, budget - 1))
        worth.append(bits)
    return np.array(worth)
