import numpy as np


def find_cuts(X, y, X_new):
    def encode(sequences):
        return np.array([[int(c == letter) for c in s for letter in "ACGT"] for s in sequences])

    chances = word_chances(encode(X), y, 3, 1.0)
    return np.array(posteriors(word_scores(encode(X_new), class_priors(y, 3), chances)))
