def predict_late(X, y, X_new):
    from sklearn.ensemble import HistGradientBoostingClassifier

    columns = X.select_dtypes("number").columns
    trees = HistGradientBoostingClassifier(random_state=0)
    trees.fit(X.loc[y.notna(), columns], y.dropna())
    return trees.predict_proba(X_new[columns])[:, 1]
