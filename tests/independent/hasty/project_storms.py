def forecast_storms(X, y, X_new):
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(50, min_samples_leaf=5, random_state=0)
    forest.fit(X.drop(columns="status"), y)
    return forest.predict_proba(X_new.drop(columns="status"))
