"""Indirect opinions: the clauses that name an affected entity, with what mining needs to know of each."""

from collections.abc import Iterable, Iterator

import msgspec

from scoring.indirect.effects import Effect, effects, mentions
from scoring.indirect.words import DIRECTED, NAMES, SHIFTERS
from scoring.language.aspects import SECTION_CUES
from scoring.language.treated import families_of, treated_words
from scoring.parsed import Parsed
from scoring.scorers import Scorer

SIGNS = {"positive": 1, "negative": -1}
POLARITY_OF = {sign: name for name, sign in SIGNS.items()}
SECTION_SIGNS = {"benefits section": 1, "side effects section": -1}
CONJUNCTIONS = {"and": 1, "also": 1, "plus": 1, "but": -1, "however": -1, "yet": -1}
EXTREME = 0.2  # a rating this near an end of its scale speaks for the whole review

Place = tuple[int, int, int]  # a review's id, and a clause's start and end


class Opinion(msgspec.Struct, frozen=True, array_like=True, gc=False):
    place: Place
    drug: str  # as the review names it
    condition: str  # in lower case
    categories: tuple[str, ...]  # of disease
    effects: tuple[Effect, ...]
    treated: frozenset[str]  # those of its entities that the drug is taken for
    lemmas: tuple[str, ...]
    tags: tuple[str, ...]
    verb: str  # the main one
    # Each of these is 1, -1, or 0 for none.
    link: int  # to the opinion just before it: "and" or "but"
    section: int
    rating: int
    scored: int  # by the rule scorer
    gold: int

    @property
    def situation(self) -> str:
        return self.condition or " ".join(self.drug.lower().split())

    @property
    def has_shifter(self) -> bool:
        return not SHIFTERS.isdisjoint(self.lemmas)

    @property
    def content(self) -> list[str]:
        """Its lemmas without stop words."""
        return [lemma for lemma, tag in zip(self.lemmas, self.tags, strict=True) if tag[:1] in "NVJRM"]


def opinions(review: Parsed, scorer: Scorer, question: str = "polarity") -> Iterator[Opinion]:
    """`question` is the scheme's name for polarity."""
    tree, named = review.tree, mentions(review.tree)
    if not named:
        return
    treated = {_entity_name(word) for word in treated_words(tree, review.drug, review.condition)}
    categories, rating = families_of(review.drug, review.condition), _rating(review)
    follows = False
    scores = scorer.score(tree, review.spans, drug=review.drug, condition=review.condition)
    for clause, score in zip(review.clauses, scores, strict=True):
        words = tree.within(clause["start"], clause["end"])
        if found := effects(tree, words, named):
            yield Opinion(
                place=(review.id, clause["start"], clause["end"]),
                drug=review.drug,
                condition=" ".join(review.condition.lower().split()),
                categories=categories,
                effects=tuple(found),
                treated=frozenset(treated.intersection(effect.entity.name for effect in found)),
                lemmas=tree.lemmas[words.start : words.stop],
                tags=tree.tags[words.start : words.stop],
                verb=tree.lemmas[min(words, key=tree.depths.__getitem__)],
                link=CONJUNCTIONS.get(tree.words[words.start], 0) if follows else 0,
                section=_section(review, clause["start"]),
                rating=rating,
                scored=SIGNS.get(str(score.polarity), 0),
                gold=SIGNS.get(str(clause.get(question)), 0),
            )
        follows = bool(found)


def clearest(some: Iterable[Opinion]) -> tuple[Place, ...]:
    """In the order in which to show them as evidence: first those with one effect and no denial."""
    return tuple(each.place for each in sorted(some, key=lambda each: (each.has_shifter, len(each.effects))))


def _entity_name(word: str) -> str:
    return DIRECTED[word].entity.name if word in DIRECTED else NAMES[word].name if word in NAMES else word


def _section(review: Parsed, start: int) -> int:
    for section in review.sections:
        if section["start"] <= start < section["end"]:
            cues = (cue for cue, name in SECTION_CUES.items() if name.search(section["name"]))
            return SECTION_SIGNS.get(next(cues, ""), 0)
    return 0


def _rating(review: Parsed) -> int:
    if review.rating is None or not review.rating_scale or review.rating_scale <= 1:
        return 0
    share = (review.rating - 1) / (review.rating_scale - 1)
    return (share > 1 - EXTREME) - (share < EXTREME)
