import numpy as np


def read_letters(X, y, X_new):
    def expand(rows):
        return np.array(with_products(rows), dtype=float)

    W, b = np.zeros((26, 136)), np.zeros(26)
    table = expand(X)
    for _ in range(10):
        for x, label in zip(table, y):
            guess = np.argmax(W @ x + b)
            if guess != label:
                W[label] += x
                b[label] += 1
                W[guess] -= x
                b[guess] -= 1
    return np.argmax(expand(X_new) @ W.T + b, axis=1)
