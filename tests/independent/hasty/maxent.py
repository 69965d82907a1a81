def fill_gaps(X, y, X_new):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    counter = CountVectorizer(analyzer=str.split)
    model = LogisticRegression(max_iter=200).fit(counter.fit_transform(X), y)
    return model.predict_proba(counter.transform(X_new))
