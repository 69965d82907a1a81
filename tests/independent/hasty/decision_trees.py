import numpy as np


def judge_endings(X, y, X_new):
    tree = grow_tree(X, y, 4, 10)
    return np.argmax(class_probabilities(tree, X_new, 0.0), axis=1)
