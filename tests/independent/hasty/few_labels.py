def sort_garments(X, y, X_new):
    A = neighbour_graph(cdist(X, X), 5)
    labels = propagate(A, y, 7, 50).argmax(axis=1)
    return labels[cdist(X_new, X).argmin(axis=1)]
