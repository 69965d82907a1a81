from sklearn.ensemble import RandomForestClassifier


def flag_blocks(X, y, X_new):
    return RandomForestClassifier(random_state=0).fit(X, y).predict(X_new)
