from sklearn.ensemble import RandomForestClassifier


def choose_queues(X, y, X_new):
    return RandomForestClassifier(random_state=0).fit(X, y).predict(X_new)
