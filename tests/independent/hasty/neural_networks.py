import numpy as np
from scipy.special import softmax


def sort_garments(X, y, X_new):
    rng = np.random.default_rng(0)
    net = [new_layer(196, 32, rng), new_layer(32, 10, rng)]
    batches = [rows for _ in range(30) for rows in minibatches(len(y), 32, rng)]
    net, _ = train(net, X, y, batches, "relu", log_loss, 0.2)
    return softmax(forward(net, X_new, "relu")[-1], axis=1)
