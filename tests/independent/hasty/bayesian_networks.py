import numpy as np


def read_keys(X, y, X_new):
    cuts = np.flatnonzero(np.diff(X[:, 0])) + 1
    sentences = [s.tolist() for s in np.split(X[:, 1], cuts)]
    tags = [t.tolist() for t in np.split(y, cuts)]
    start, move, emit = map(np.array, fit_hmm(sentences, tags, 26, 10, 0.1))
    out = []
    for keys in np.split(X_new[:, 1], np.flatnonzero(np.diff(X_new[:, 0])) + 1):
        out += viterbi(start, move, emit, keys.tolist())
    return np.array(out)
