"""The SVM of the distantly labelled corpus, and the paper's baselines (its 2.3.3 and 3.1)."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from scoring.indirect.opinions import Opinion
from scoring.indirect.words import SHIFTERS
from scoring.rules.notation import PARTS_OF_SPEECH
from scoring.rules.phrase import sign as sign_of

Features = Callable[[Opinion], Iterator[str]]

SHIFTER_REACH = 3  # words
PENALTY = 0.1  # the SVM's C: low, since the labels are noisy
COLUMNS = 1 << 18


def pang_features(opinion: Opinion) -> Iterator[str]:
    """Unigrams, bigrams, parts of speech and adjectives (Pang et al. 2002)."""
    yield from _common(opinion.lemmas, opinion.tags)
    yield from (
        f"adjective={lemma}"
        for lemma, tag in zip(opinion.lemmas, opinion.tags, strict=True)
        if tag[:1] == "J"
    )


def paper_features(opinion: Opinion) -> Iterator[str]:
    yield from _common(opinion.content, opinion.tags)
    yield f"verb={opinion.verb}"
    yield f"shifter={opinion.has_shifter}"
    for effect in opinion.effects:
        yield from (f"{part}={value}" for part, value in effect.entity._asdict().items())


def _common(words: Sequence[str], tags: Sequence[str]) -> Iterator[str]:
    yield from words
    yield from map(" ".join, pairwise(words))
    yield from (f"tag={tag}" for tag in tags)


def svm(features: Features, training: Sequence[tuple[Opinion, int]], asked: Sequence[Opinion]) -> list[int]:
    """It gives no answer until it has seen both polarities."""
    from sklearn.feature_extraction import FeatureHasher
    from sklearn.svm import LinearSVC

    signs = [sign for _, sign in training]
    if len(set(signs)) < 2 or not asked:
        return [0] * len(asked)
    hasher = FeatureHasher(COLUMNS, input_type="string", alternate_sign=False)
    seen = hasher.transform(set(features(opinion)) for opinion, _ in training)
    model = LinearSVC(C=PENALTY, random_state=0).fit(seen, signs)
    return model.predict(hasher.transform(set(features(opinion)) for opinion in asked)).tolist()


def lexicon_vote(opinion: Opinion, priors: Mapping[str, float]) -> int:
    return sign_of(sum(map(sign_of, _priors(opinion, priors))))


def lexicon_sum(opinion: Opinion, priors: Mapping[str, float]) -> int:
    return sign_of(round(sum(_priors(opinion, priors)), 6))


def _priors(opinion: Opinion, priors: Mapping[str, float]) -> Iterator[float]:
    """A shifter reverses the few words after it."""
    lemmas = opinion.lemmas
    for place, (lemma, tag) in enumerate(zip(lemmas, opinion.tags, strict=True)):
        if lemma not in SHIFTERS:
            prior = priors.get(f"{lemma}/{PARTS_OF_SPEECH.get(tag[:1])}", priors.get(lemma, 0))
            yield prior if SHIFTERS.isdisjoint(lemmas[max(0, place - SHIFTER_REACH) : place]) else -prior
