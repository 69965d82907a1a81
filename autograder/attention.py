"""Tests of 26-attention."""

from collections import Counter
from typing import Any

import numpy as np
from numpy import array

from course_utils.authoring import Cases, Exercise, Rng, call
from course_utils.reference import attention as answers

WORDS = ["the", "then", "her", "here", "there", "he", "she", "other", "rather", "three", "tree"]


def letters(rng: Rng, alphabet: str, length: int) -> str:
    return "".join(rng.choice(list(alphabet), length))


def sentence(rng: Rng, length: int) -> str:
    return " ".join(rng.choice(WORDS, length))


def sparse(rng: Rng, *shape: int) -> np.ndarray:
    """Normal values, of which the first and every third after it are exactly 0."""
    values = rng.normal(size=shape)
    values.flat[::3] = 0
    return values


def column(*values: float) -> np.ndarray:
    return array(values, dtype=float)[:, None]


def with_its_kind(tokens: Any, *case: Any) -> dict[str, Any]:
    """The result, and whether it holds integers"""
    return {"tokens": np.asarray(tokens), "integers": np.asarray(tokens).dtype.kind in "iu"}


encode = Exercise(
    answers.encode,
    [call("a cab", " abc"), call("bad", "dcba"), call("b", "ab")],
    view=with_its_kind,
)
encode.mistake("counted from 1", "Indices start at 0.", {"(vocabulary)": "(vocabulary, 1)"})
encode.mistake(
    "sorted vocabulary",
    "Keep the vocabulary in the order in which it is given.",
    {"(vocabulary)": "(sorted(vocabulary))"},
)
encode.mistake(
    "vocabulary from the text",
    "That numbers only this text's characters. A character must have the same index in every text.",
    {"(vocabulary)": "(c for c in vocabulary if c in text)"},
)


@encode.hidden
def shuffled_vocabularies(rng: Rng) -> Cases:
    """Vocabularies in any order, with characters that the text does not use."""
    for length in (1, 5, 30):
        vocabulary = "".join(rng.permutation(list(" abcdefg.,")))
        yield call(
            letters(rng, vocabulary[:2] + vocabulary[5:], length) + vocabulary[0], vocabulary
        )


ngram_probabilities = Exercise(
    answers.ngram_probabilities,
    [
        call("banana", "ann", 2, 1.0, 3),
        call("banana", "bab", 1, 1.0, 4),
        call("banana", "anabn", 3, 0.1, 4),
    ],
)
ngram_probabilities.mistake(
    "k added once",
    "Every character of the vocabulary gets k extra counts, so the total grows by more than k.",
    {"k * size": "k"},
)
ngram_probabilities.mistake(
    "always add-one",
    "That adds 1 to every count, whatever k is.",
    {"+ k)": "+ 1)", "k * size": "size"},
)
ngram_probabilities.mistake(
    "last n-gram missed",
    "The very last n-gram of the training text has not been counted.",
    {"len(train) - n + 1": "len(train) - n"},
)
ngram_probabilities.mistake(
    "context at the end counted",
    "Count a context only where a character follows it. At the very end of the text, none does.",
    {"    grams = ": "    totals[train[len(train) - n + 1 :]] += 1\n    grams = "},
)
ngram_probabilities.mistake(
    "joint probability",
    "That divides by the number of all n-grams. Only those with the same context belong there.",
    {"(totals[gram[:-1]] + k": "(sum(counts.values()) + k"},
)
ngram_probabilities.mistake(
    "size from the text",
    "The vocabulary may hold characters that the training text does not. Use `size`.",
    {"k * size": "k * len(set(train))"},
)


@ngram_probabilities.hidden
def familiar_texts(rng: Rng) -> Cases:
    """Orders 2 to 4, with several values of k."""
    for n in (2, 3, 4):
        train = letters(rng, "ab ", 80)
        yield call(train, letters(rng, "ab ", 10) + train[-5:] + "a", n, rng.uniform(0.2, 2), 3)


@ngram_probabilities.hidden
def unfamiliar_texts(rng: Rng) -> Cases:
    """Order 1, contexts that were never seen, a small k, and a text of just n characters."""
    for n in (1, 2, 5):
        yield call(letters(rng, "abc", 20), letters(rng, "abcd", 9) + "daaaaa", n, 0.01, 6)
    yield call("a" * int(rng.integers(5, 20)) + "b", "aab", 3, 0.5, 2)


perplexity = Exercise(
    answers.perplexity,
    [call(array([0.5, 0.125])), call(array([1.0, 0.5, 0.25])), call(np.full(400, 0.1))],
)
perplexity.equivalent("holds a zero", "The probabilities are positive.")
perplexity.mistake(
    "log-loss", "That is the log-loss. One step remains.", "return -np.mean(np.log(probabilities))"
)
perplexity.mistake(
    "mixed bases",
    "The logarithm and the power must have the same base.",
    {"np.log(": "np.log2("},
)
perplexity.mistake(
    "mean probability",
    "That is one over the mean probability. Average the logarithms instead.",
    "return 1 / np.mean(probabilities)",
)
perplexity.mistake(
    "product underflows",
    "The product of many probabilities rounds to 0. Work with their logarithms.",
    """
    with np.errstate(divide="ignore"):
        return np.prod(probabilities) ** (-1 / len(probabilities))
    """,
)


@perplexity.hidden
def short_texts(rng: Rng) -> Cases:
    """Short texts."""
    for m in (1, 4, 20):
        yield call(rng.uniform(0.01, 1, m))


@perplexity.hidden
def extreme_texts(rng: Rng) -> Cases:
    """A long text, and probabilities that are tiny or exactly 1."""
    yield call(rng.uniform(0.001, 0.2, 600))
    yield call(array([1.0, 1e-20, 1.0, rng.uniform(0.1, 0.9)]))


windows = Exercise(
    answers.windows,
    [call(array([5, 6, 7, 8, 9]), array([1]), 3), call(array([4, 0, 2, 2, 7]), array([2, 0]), 2)],
)
windows.mistake(
    "targets not shifted",
    "Each target is its own input, so the model would learn only to copy.",
    {"places + 1": "places"},
)
windows.mistake(
    "one added to the token",
    "The target is the token at the next place, and not the next number in the vocabulary.",
    {"tokens[places + 1]": "tokens[places] + 1"},
)
windows.mistake(
    "last target alone",
    "Every position of a window has a target, and not just the last.",
    {"places + 1": "starts + length"},
)
windows.mistake(
    "wrapped round",
    "The last target of a row lies just beyond the window, and not at its beginning.",
    {"tokens[places + 1]": "np.roll(tokens[places], -1, axis=1)"},
)


@windows.hidden
def several_windows(rng: Rng) -> Cases:
    """Several windows from one text."""
    for count, length in [(3, 5), (4, 4), (6, 2)]:
        yield call(rng.integers(9, size=30), rng.integers(20, size=count), length)


@windows.hidden
def windows_at_the_ends(rng: Rng) -> Cases:
    """The first and last possible starts, a repeated start, and a length of 1."""
    for length in (1, 4):
        yield call(rng.permutation(12), array([11 - length, 0, 0]), length)
    yield call(rng.permutation(12), array([0]), 11)


TOKEN_ROWS, PLACE_ROWS = column(1, 2, 3), column(10, 20, 30)
embed = Exercise(
    answers.embed,
    [
        call(array([[1, 1]]), TOKEN_ROWS, PLACE_ROWS),
        call(array([[2, 0], [0, 1]]), array([[1.0, 0], [2, -1], [3, 5]]), 10 * np.eye(2)),
    ],
)
embed.mistake("no positions", "The positions' embeddings are missing.", "return E[X] * 1.0")
embed.mistake(
    "position looked up by token",
    "The row of `P` depends on where a token stands, and not on which token it is.",
    {"P[: X.shape[1]]": "P[X % len(P)]"},
)
embed.mistake(
    "last positions",
    "A short window uses the first rows of `P`.",
    {"P[: X.shape[1]]": "P[-X.shape[1] :]"},
)
embed.mistake(
    "batch size for length",
    "The number of positions is the number of columns of `X`, and not of its rows.",
    {"X.shape[1]": "len(X)"},
)


@embed.hidden
def full_windows(rng: Rng) -> Cases:
    """Windows that use every position."""
    for batch, length, d in [(2, 5, 3), (3, 3, 3), (4, 2, 5)]:
        X = rng.integers(6, size=(batch, length))
        yield call(X, rng.normal(size=(6, d)), rng.normal(size=(length, d)))


@embed.hidden
def short_windows(rng: Rng) -> Cases:
    """Windows that are shorter than P, token 0, and zeros."""
    for batch, length in [(1, 3), (3, 1), (2, 4)]:
        X = rng.integers(4, size=(batch, length))
        X[0, 0] = 0
        yield call(X, sparse(rng, 4, 2), sparse(rng, 6, 2))


def qkv(rng: Rng, *shape: int, e: int) -> list[np.ndarray]:
    return [*rng.normal(size=(2, *shape)), rng.normal(size=(*shape[:-1], e))]


Q2, K2 = array([[1.0, 0, 0, 0], [1, 1, 0, 0]]), array([[0.0, 0, 1, 0], [1, 1, 0, 0]])
STACKED = [array([column(1, 2), column(0, -1)]), array([column(1, 0), column(2, 1)])]
attention = Exercise(
    answers.attention,
    [
        call(column(0, 0), column(1, 1), column(4, 8)),
        call(Q2, K2, column(4, 8)),
        call(*STACKED, array([column(4, 8), column(1, 0)])),
        call(column(100, 100), column(-1e8, 20), column(4, 8)),
    ],
)
attention.equivalent("np.tri(length, dtype=None)", "`np.where` takes ones and zeros for booleans.")
attention.equivalent("np.tri(length, )", "`np.where` takes ones and zeros for booleans.")
attention.equivalent("np.maximum(d**0.5, 1)", "A query has at least one number.")
attention.mistake(
    "no mask",
    "A position is attending to later ones, and so can see its own target.",
    {"np.where(allowed, scores, -np.inf)": "scores"},
)
attention.mistake(
    "masked with zero",
    "A score of 0 still gets a weight, since exp(0) is 1.",
    {"-np.inf": "0"},
)
attention.mistake(
    "masked after the softmax",
    "The later positions took their share before you removed them, so a row sums to less than 1.",
    {"softmax(np.where(allowed, scores, -np.inf), axis=-1)": "softmax(scores, axis=-1) * allowed"},
)
attention.mistake(
    "mask reversed",
    "That hides the past. Row i should keep the columns 0 to i.",
    {"dtype=bool)": "dtype=bool).T"},
)
attention.mistake("not scaled", "The scores have not been divided by √d.", {" / d**0.5": ""})
attention.mistake("divided by d", "Divide the scores by √d, and not by d.", {"d**0.5": "d"})
attention.mistake(
    "softmax down the columns",
    "Your columns sum to 1. Each query has a row, and its weights should.",
    {"axis=-1": "axis=-2"},
)
attention.mistake(
    "finite mask",
    "A real score can be lower than the number with which you hide the future. Use minus infinity.",
    {"-np.inf": "-1e9"},
)


@attention.hidden
def single_windows(rng: Rng) -> Cases:
    """One window, of several lengths and widths."""
    for length, d, e in [(3, 5, 2), (4, 4, 4), (6, 2, 3)]:
        yield call(*qkv(rng, length, d, e=e))


@attention.hidden
def stacks_of_windows(rng: Rng) -> Cases:
    """One or two leading axes."""
    for shape in [(2, 4, 3), (3, 3, 3), (2, 3, 4, 2), (2, 1, 3)]:
        yield call(*qkv(rng, *shape, e=3))


@attention.hidden
def extreme_scores(rng: Rng) -> Cases:
    """Very large scores, and scores of exactly 0."""
    yield call(column(100, 100, -50), column(-1e8, 20, 30), rng.normal(size=(3, 2)))
    yield call(np.zeros((3, 2)), sparse(rng, 3, 2), sparse(rng, 3, 2))
    yield call(sparse(rng, 4, 2), sparse(rng, 4, 2), sparse(rng, 4, 2))


def going_back(Q: np.ndarray, K: np.ndarray, V: np.ndarray, G: np.ndarray) -> Any:
    return call(Q, K, V, answers.attention(Q, K, V)[1], G)


attention_backward = Exercise(
    answers.attention_backward,
    [
        going_back(column(1, 1), column(0, 0), column(4, 8), column(0, 1)),
        going_back(Q2, array([[2.0, 0, 1, 0], [1, 1, 0, 0]]), column(4, 8), column(1, 2)),
        going_back(
            array([column(1, 0), column(2, 3)]),
            array([column(1, 2), column(1, 1)]),
            array([column(4, 8), column(1, 0)]),
            array([column(0, 1), column(1, 2)]),
        ),
    ],
)
attention_backward.equivalent("** 0.5, 1)", "A query has at least one number.")
attention_backward.mistake(
    "softmax as a sigmoid",
    "Raising one score lowers the other weights of its row, so A(1 - A) is not the whole slope.",
    {"A * (dA - np.sum(A * dA, axis=-1, keepdims=True))": "A * (1 - A) * dA"},
)
attention_backward.mistake(
    "not scaled",
    "The scores were divided by √d on the way forward, and so their gradient must be.",
    {"dS / Q.shape[-1] ** 0.5": "dS"},
)
attention_backward.mistake(
    "weights not transposed",
    "A value's gradient collects from every query that used it: that is a column of `A`.",
    {"A.swapaxes(-1, -2) @ G": "A @ G"},
)
attention_backward.mistake(
    "scores not transposed",
    "A key's gradient collects from a column of the scores, and not from a row.",
    {"dS.swapaxes(-1, -2) @ Q": "dS @ Q"},
)
attention_backward.mistake(
    "summed down the columns",
    "The softmax works along each row, and so does the sum in its gradient.",
    {"axis=-1": "axis=-2"},
)


@attention_backward.hidden
def back_through_one_window(rng: Rng) -> Cases:
    """One window, of several lengths and widths."""
    for length, d, e in [(3, 5, 2), (4, 4, 4), (6, 2, 3)]:
        Q, K, V = qkv(rng, length, d, e=e)
        yield going_back(Q, K, V, rng.normal(size=V.shape))


@attention_backward.hidden
def back_through_stacks(rng: Rng) -> Cases:
    """One or two leading axes, and zeros."""
    for shape in [(2, 4, 3), (3, 3, 3), (2, 3, 4, 2)]:
        yield going_back(*[sparse(rng, *shape) for _ in range(4)])


EIGHT = np.arange(1, 9)
split_heads = Exercise(
    answers.split_heads,
    [call(EIGHT.reshape(1, 2, 4), 2), call(np.arange(12).reshape(2, 2, 3), 3)],
)
split_heads.mistake(
    "reshaped directly",
    "The shape is right, but positions have been mixed, which would let the future past the mask.",
    "return H.reshape(len(H), heads, H.shape[1], -1)",
)
split_heads.mistake(
    "axes not swapped",
    "The heads' axis should come before the positions' axis.",
    {".swapaxes(1, 2)": ""},
)
split_heads.mistake(
    "dealt like cards",
    "Each head gets a run of neighbouring numbers, and not every second or third one.",
    "return np.stack([H[:, :, h::heads] for h in range(heads)], axis=1)",
)


@split_heads.hidden
def several_heads(rng: Rng) -> Cases:
    """Several heads, each with several numbers."""
    for batch, length, d, heads in [(2, 3, 8, 2), (3, 3, 9, 3), (1, 5, 8, 4)]:
        yield call(rng.normal(size=(batch, length, d)), heads)


@split_heads.hidden
def thin_heads(rng: Rng) -> Cases:
    """One head, one position, one number for each head, and zeros."""
    for batch, length, d, heads in [(2, 3, 4, 1), (2, 1, 6, 2), (2, 4, 3, 3)]:
        yield call(sparse(rng, batch, length, d), heads)


layer_norm = Exercise(
    answers.layer_norm,
    [
        call(array([[1.0, 5.0], [10.0, 30.0]])),
        call(array([0.0, 0.0, 3.0]), 2.0),
        call(array([[[2.0, 2.0], [0.0, 0.01]]])),
    ],
)
layer_norm.mistake(
    "across the positions",
    "That standardises each feature across the rows. Each vector should use its own numbers alone.",
    "return (H - H.mean(axis=0)) / np.sqrt(H.var(axis=0) + epsilon)",
)
layer_norm.mistake(
    "one mean for everything",
    "Each vector has a mean and a variance of its own.",
    "return (H - H.mean()) / np.sqrt(H.var() + epsilon)",
)
layer_norm.mistake(
    "sample variance",
    "The variance divides by d, and not by d - 1.",
    {"np.mean(centred**2, axis=-1,": "np.var(H, ddof=1, axis=-1,"},
)
layer_norm.mistake(
    "epsilon outside the root",
    "Add `epsilon` to the variance, before taking the square root.",
    {"np.sqrt(variance + epsilon)": "(np.sqrt(variance) + epsilon)"},
)


@layer_norm.hidden
def tables_of_vectors(rng: Rng) -> Cases:
    """Tables of vectors."""
    for shape in [(3, 5), (4, 4), (6, 3)]:
        yield call(rng.normal(2, 3, shape))


@layer_norm.hidden
def odd_vectors(rng: Rng) -> Cases:
    """One axis or three, another epsilon, zeros, and vectors that vary little or not at all."""
    yield call(sparse(rng, 5), rng.uniform(0.1, 0.5))
    yield call(0.01 * sparse(rng, 2, 3, 4))
    yield call(array([np.full(4, 2.0), rng.normal(size=4)]))


def with_linear_sublayers(function: Any, H: Any, tables: Any) -> Any:
    """residual_stream({H}, [lambda N, W=W: N @ W for W in {tables}])"""
    return function(H, [lambda N, W=W: N @ W for W in tables])


DOUBLE, SHEAR = 2 * np.eye(2), array([[1.0, 3.0], [0.0, 1.0]])
residual_stream = Exercise(
    answers.residual_stream,
    [
        call(array([1.0, 5.0]), [DOUBLE]),
        call(array([[0.0, 4.0], [3.0, 1.0]]), [-2 * DOUBLE, SHEAR]),
        call(array([1.0, 5.0]), []),
    ],
    driver=with_linear_sublayers,
)
residual_stream.mistake(
    "no shortcut",
    "Each result is replacing the stream. It should be added to it.",
    {"H + sublayer": "sublayer"},
)
residual_stream.mistake(
    "not normalised", "A sublayer reads the normalised stream.", {"layer_norm(H)": "H"}
)
residual_stream.mistake(
    "added to the normalised stream",
    "Only the sublayer's input is normalised. Its result is added to the stream as it was.",
    {"H + sublayer": "layer_norm(H) + sublayer"},
)
residual_stream.mistake(
    "normalised afterwards",
    "Some transformers normalise after the sum. Ours normalises on the way into the sublayer.",
    {"H + sublayer(layer_norm(H))": "layer_norm(H + sublayer(H))"},
)
residual_stream.mistake(
    "added in place",
    "`+=` changes an array in place, so every stage in your list is the same array.",
    {"stages = [H]": "H = H.copy()\n    stages = [H]", "H = H + ": "H += "},
)


@residual_stream.hidden
def short_streams(rng: Rng) -> Cases:
    """One to four sublayers."""
    for count, shape in [(1, (2, 3)), (2, (4, 4)), (4, (2, 3, 5))]:
        yield call(rng.normal(size=shape), list(rng.normal(size=(count, shape[-1], shape[-1]))))


@residual_stream.hidden
def odd_streams(rng: Rng) -> Cases:
    """No sublayers, one that adds nothing, and zeros."""
    yield call(rng.normal(size=(2, 3)), [])
    yield call(sparse(rng, 2, 4), [np.zeros((4, 4)), sparse(rng, 4, 4)])


with_temperature = Exercise(
    answers.with_temperature,
    [
        call(array([0.0, 1.0]), 0.5),
        call(array([1.0, 3.0, 3.0]), 0.0),
        call(array([2.0, 1.0, 2.0]), 0.001),
    ],
)
with_temperature.mistake(
    "multiplied",
    "A low temperature should stretch the gaps between the scores. Yours shrinks them.",
    {"scores / temperature": "scores * temperature"},
)
with_temperature.mistake(
    "divided after the softmax",
    "The temperature acts on the scores, before the softmax. These do not sum to 1.",
    {"softmax(scores / temperature)": "softmax(scores) / temperature"},
)
with_temperature.mistake(
    "tie shared",
    "At temperature 0, the first of the highest scores takes everything.",
    {"np.eye(len(scores))[np.argmax(scores)]": "softmax(scores * 1e9)"},
)
with_temperature.mistake(
    "overflow",
    "At a low temperature the exponentials overflow. Use a softmax that is safe for large scores.",
    {
        "return softmax(scores / temperature)": 'with np.errstate(all="ignore"):\n'
        "        return np.exp(scores / temperature) / np.exp(scores / temperature).sum()"
    },
)


@with_temperature.hidden
def ordinary_temperatures(rng: Rng) -> Cases:
    """Temperatures below, at and above 1."""
    for size, temperature in [(3, rng.uniform(0.3, 0.8)), (5, 1.0), (8, rng.uniform(1.5, 4))]:
        yield call(rng.normal(size=size), temperature)


@with_temperature.hidden
def cold(rng: Rng) -> Cases:
    """Temperatures at and just above 0, with ties and zeros."""
    yield call(rng.permutation([-1.0, 0.0, 2.0, 2.0, 1.0]), 0.0)
    yield call(array([0.0, -rng.uniform(1, 2), 0.0]), 0.0)
    yield call(5 + 0.002 * rng.normal(size=4), 0.001)


def with_a_table(function: Any, table: Any, prompt: Any, draws: Any, temperature: float) -> Any:
    """generate(lambda tokens: {table}[sum(tokens) % 3], {prompt}, {draws}, {temperature})"""
    return function(lambda tokens: table[sum(tokens) % 3], prompt, draws, temperature)


CYCLE = array([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]])
generate = Exercise(
    answers.generate,
    [
        call(np.zeros((3, 3)), [0], array([0.5, 0.1, 0.9]), 1.0),
        call(CYCLE, [1, 2], array([0.0, 0.5, 0.5]), 0.0),
        call(CYCLE, [2], array([0.7, 0.1, 0.3]), 0.5),
    ],
    driver=with_a_table,
)
generate.mistake(
    "prompt alone",
    "Every token is being drawn from the prompt's scores. The model must see what it has written.",
    {"next_scores(tokens)": "next_scores(prompt)"},
)
generate.mistake(
    "last token alone",
    "Give `next_scores` all the tokens so far, and not just the latest.",
    {"next_scores(tokens)": "next_scores(tokens[-1:])"},
)
generate.mistake(
    "always the likeliest",
    "That takes the likeliest token every time, and ignores the draws.",
    {"cumulative > draw": "next_scores(tokens)"},
)
generate.mistake(
    "equal counts as greater",
    "A draw of 0 has picked a token of probability 0. The total must be greater than the draw.",
    {"cumulative > draw": "cumulative >= draw"},
)
generate.mistake(
    "prompt left out",
    "The result begins with the prompt.",
    {"return tokens": "return tokens[len(prompt) :]"},
)


@generate.hidden
def warm_runs(rng: Rng) -> Cases:
    """Several prompts and temperatures."""
    for length, temperature in [(1, 1.0), (3, 0.5), (5, 2.0)]:
        prompt = rng.integers(7, size=length).tolist()
        yield call(rng.normal(size=(3, 7)), prompt, rng.uniform(0, 0.999, 20), temperature)


@generate.hidden
def cold_runs(rng: Rng) -> Cases:
    """Temperature 0, draws of exactly 0, and no draws."""
    yield call(CYCLE + rng.uniform(0, 0.5, (3, 3)), [0], array([0.0, 0.0, 0.4, 0.0]), 0.0)
    yield call(sparse(rng, 3, 4), [0, 3], array([0.0, 0.5, 0.0]), 1.0)
    yield call(CYCLE, [2, int(rng.integers(3))], array([]), 1.0)


def counts_of_the_counter(fit: Any, texts: Any, n: int) -> Any:
    """The counts that fit_ngram_counter({texts}, {n}) makes of those texts"""
    from sklearn.feature_extraction.text import CountVectorizer

    counter = fit(texts, n)
    if not isinstance(counter, CountVectorizer):
        raise TypeError("fit_ngram_counter must return a CountVectorizer")
    columns = counter.transform(texts).toarray().T.tolist()
    return dict(sorted(zip(map(str, counter.get_feature_names_out()), columns)))


fit_ngram_counter = Exercise(
    answers.fit_ngram_counter,
    [call(["Ha ha"], 2), call(["no, no, no", "on"], 3), call(["ah ha"], 1)],
    driver=counts_of_the_counter,
)
fit_ngram_counter.mistake(
    "words", "The library's tokens are words, unless it is told otherwise.", {'"char"': '"word"'}
)
fit_ngram_counter.mistake(
    "within words",
    "That pads each word with spaces, and no n-gram crosses from one word to the next.",
    {'"char"': '"char_wb"'},
)
fit_ngram_counter.mistake(
    "lower case",
    "The library changes capitals to small letters, unless it is told not to.",
    {", lowercase=False": ""},
)
fit_ngram_counter.mistake(
    "shorter grams too", "That counts every length up to n, and not n alone.", {"(n, n)": "(1, n)"}
)


@fit_ngram_counter.hidden
def mixed_texts(rng: Rng) -> Cases:
    """Texts with capitals, spaces and punctuation."""
    for n in (1, 2, 4):
        yield call([f"The {sentence(rng, 3)}, {sentence(rng, 2)}!", sentence(rng, 4), "I"], n)


def prompts(*rows: tuple[float, ...]) -> np.ndarray:
    return array([column(*row) for row in rows])


padded_attention = Exercise(
    answers.padded_attention,
    [
        call(*2 * [prompts((0, 0, 0))], prompts((9, 4, 8)), array([[False, True, True]])),
        call(
            prompts((1, 1, -1), (1, 0, 1)),
            prompts((2, 1, 0), (0, 5, 1)),
            prompts((9, 4, 8), (2, 7, 6)),
            array([[False, True, True], [True, False, True]]),
        ),
    ],
)
padded_attention.bug(
    """
    # Give `real` a last axis, so that it applies to every number of a vector.
    keep = real[:, :, None]

    # Blank out the padding, so that whatever it holds cannot reach a real token.
    queries = np.where(keep, Q, 0.0)
    keys = np.where(keep, K, 0.0)
    values = np.where(keep, V, 0.0)

    # One call does the whole batch, and hides each token's future.
    outputs, A = attention(queries, keys, values)

    # Nothing is predicted from the padding.
    return np.where(keep, outputs, 0.0)
    """
)
padded_attention.mistake(
    "weights blanked afterwards",
    "The padding adds nothing now. But what do a real token's remaining weights add up to?",
    "return (attention(Q, K, V)[1] * real[:, None, :]) @ V * real[:, :, None]",
)
padded_attention.mistake(
    "very negative keys",
    "A very negative key gives a very positive score, when the query is negative too.",
    """
    keep = real[:, :, None]
    return attention(Q, np.where(keep, K, -1e9), V * keep)[0] * keep
    """,
)
padded_attention.mistake(
    "rescaled by the count",
    "That would be right if every position had the same weight. With other scores, they do not.",
    """
    keep = real[:, :, None]
    scale = np.arange(1, real.shape[1] + 1) / np.maximum(real.cumsum(axis=1), 1)
    return attention(Q * keep, K * keep, V * keep)[0] * keep * scale[:, :, None]
    """,
)
padded_attention.mistake(
    "future visible",
    "The padding is dealt with, but a real token can now see the tokens after it.",
    """
    scores = np.where(real[:, None, :], Q @ K.swapaxes(1, 2) / Q.shape[2] ** 0.5, -np.inf)
    return softmax(scores, axis=2) @ V * real[:, :, None]
    """,
)


@padded_attention.hidden
def padding_in_front(rng: Rng) -> Cases:
    """Prompts of different lengths, with the padding in front."""
    for length, d, e in [(4, 3, 2), (6, 2, 2), (3, 3, 3)]:
        yield call(*qkv(rng, 3, length, d, e=e), np.arange(length) >= array([[1], [0], [2]]))


@padded_attention.hidden
def padding_anywhere(rng: Rng) -> Cases:
    """Padding in the middle and at the end, and real tokens whose vectors hold zeros."""
    real = array([[1, 0, 1, 1, 0], [0, 1, 0, 0, 1], [1, 0, 0, 0, 0]], dtype=bool)
    for d in (1, 4):
        yield call(sparse(rng, 3, 5, d), sparse(rng, 3, 5, d), sparse(rng, 3, 5, 2), real)


LEARNING = "known, wanted = merged(known, best), merged(wanted, best)"
byte_pair_tokens = Exercise(
    answers.byte_pair_tokens,
    [
        call("the then them", 2, "other hen"),
        call("abcabcab", 1, "cabz"),
        call("a b a b a b", 3, "a b a"),
        call("aaabcbc", 1, "aaabc"),
        call("cdcdabab", 1, "abcd"),
        call("abab", 5, "abab"),
        call("bc,bc;bc.ab-ab", 5, "abc"),
        call("abab", 0, "ab"),
    ],
)
byte_pair_tokens.mistake(
    "across words",
    "One of your tokens has a space that is not at its beginning.",
    {' if pair[1][0] != " "': ""},
)
byte_pair_tokens.mistake(
    "spaces never merged",
    "A space may join the token after it. It may not join the token before it.",
    {'pair[1][0] != " "': '" " not in pair'},
)
byte_pair_tokens.mistake(
    "tie to the first seen",
    "When pairs tie, take the first in Python's order, and not the first in the text.",
    {"min(repeated)": "min(repeated, key=lambda each: each[0])"},
)
byte_pair_tokens.mistake(
    "single pairs merged",
    "A pair that occurs only once is not merged.",
    {"count >= 2": "count >= 1"},
)
byte_pair_tokens.mistake(
    "learned from the new text",
    "The merges are learned from `train` alone.",
    {"list(train)": "list(text)"},
)
byte_pair_tokens.mistake(
    "longest token first",
    "That takes the longest known token at each place. Replay the merges in the order of learning.",
    {
        "known, wanted = list(train), list(text)": "known, made = list(train), set(text)",
        LEARNING: 'known, made = merged(known, best), made | {"".join(best)}',
        "return wanted": "wanted = []\n    while text:\n"
        "        wanted.append(max(filter(text.startswith, made), key=len))\n"
        "        text = text[len(wanted[-1]) :]\n    return wanted",
    },
)


def has_clear_winners(train: str, merges: int) -> bool:
    """Whether each round has one commonest pair, and its two tokens differ."""
    for done in range(merges):
        tokens = answers.byte_pair_tokens(train, done, train)
        (best, most), (_, second) = Counter(zip(tokens, tokens[1:])).most_common(2)
        if most == second or best[0] == best[1]:
            return False
    return True


@byte_pair_tokens.hidden
def clear_winners(rng: Rng) -> Cases:
    """Texts with no spaces, in which one pair is always the commonest."""
    for merges in (1, 3, 4):
        train = "abcdef"
        while not has_clear_winners(train, merges):
            train = "".join(rng.choice(["ab", "abc", "de", "f", "cde"], 40))
        yield call(train, merges, train[7:60])


@byte_pair_tokens.hidden
def sentences(rng: Rng) -> Cases:
    """Sentences, with spaces, tied pairs and new characters."""
    for merges in (6, 12, 20):
        yield call(sentence(rng, 40), merges, sentence(rng, 10) + " why?")
    yield call("we ate, we ate", 1, "we ate")  # The others' ties may by chance not matter.


@byte_pair_tokens.hidden
def runs_and_ties(rng: Rng) -> Cases:
    """Runs of one letter, tied pairs, and merges whose order matters."""
    a, b, c, d = sorted(rng.choice(list("abcdefghijk"), 4, replace=False).tolist())
    yield call(3 * a + 2 * (b + c), 1, 5 * a + b + c)
    yield call(2 * (c + d) + 2 * (a + b), 1, a + b + c + d)
    yield call(f"{b}{c},{b}{c};{b}{c}.{a}{b}-{a}{b}", 5, a + b + c)
    yield call(letters(rng, "aab", 60), 6, letters(rng, "aab", 30))


@byte_pair_tokens.hidden
def few_merges(rng: Rng) -> Cases:
    """No merges, more merges than can be made, and an empty text."""
    train = sentence(rng, 8) + " quick"
    yield call(train, 0, train[:9])
    yield call(train, 100, train)
    yield call(train, 3, "")
