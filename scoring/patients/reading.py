"""In a worker: what some reviews say, by their gold or else by the scorer."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import QuerySet

from annotation.clauses import span
from annotation.models import Batch, Review, Study
from annotation.scheme import Scheme
from scoring.evaluation.lineup import suggested
from scoring.indirect.drugs import generic_name
from scoring.indirect.effects import effects, mentions
from scoring.indirect.words import DISORDER
from scoring.language.tree import Tree
from scoring.models.patients import ReviewDigest, Source
from scoring.patients.actions import questions
from scoring.patients.topics import Said, topic_of

if TYPE_CHECKING:
    from scoring.rules.engine import RuleScorer


class Read(NamedTuple):
    generic: str
    row: ReviewDigest  # still without its drug


def read(
    study: Study, reviews: QuerySet[Review], scorer: "RuleScorer", answered: Mapping[int, list[Said]]
) -> Iterator[Read]:
    """Passes over a review that has no gold and could not be scored.

    `answered` is what this scorer said of some of them before. Scoring is most of the work.
    """
    scheme = study.scheme_versions.latest("number").scheme
    found = list(reviews.select_related("parse", "suggestion", "gold", "batch"))
    # Loaded labels know brands that the dictionary lacks.
    generics = dict(study.drugs.filter(name__in={each.drug for each in found}).values_list("name", "generic"))
    for review in found:
        tree = review.parse.tree()
        if clauses := _gold(review, scheme):
            chosen = review.batch and review.batch.method == Batch.Method.MODEL
            source = Source.CHOSEN if chosen else Source.GOLD
        elif tree and (clauses := _scored(review, tree, scheme, scorer, answered.get(review.pk, []))):
            source = Source.SCORER
        else:
            continue
        if tree:
            clauses = _with_effects(
                scorer.tagger.with_disorders(tree, review.drug, review.condition), clauses
            )
        topics = "|".join(dict.fromkeys(topic for clause in clauses for topic in clause.topics()))
        row = ReviewDigest(
            review=review, text_key=review.text_key, source=source, topics=f"|{topics}|", clauses=clauses
        )
        yield Read(generics.get(review.drug) or generic_name(review.drug) or review.drug.lower(), row)


def _gold(review: Review, scheme: Scheme) -> list[Said]:
    """Gold from before a question was added has no answer to it, and is of no use here."""
    aspect, polarity = (question.name for question in questions(scheme))
    return [
        Said(*span(clause), clause[aspect], clause[polarity], {})
        for clause in (review.gold.clauses if review.gold else [])
        if clause.get(aspect) and clause.get(polarity)
    ]


def _scored(
    review: Review, tree: Tree, scheme: Scheme, scorer: "RuleScorer", before: list[Said]
) -> list[Said]:
    spans = list(map(span, suggested(scheme, review.suggestion.clauses, review.suggestion.sentences)))
    if spans == [(clause.start, clause.end) for clause in before]:
        return before
    aspects = scorer.tagger.aspects(tree, spans, review.drug, review.condition, review.sections)
    scores = scorer.score(tree, spans, drug=review.drug, condition=review.condition)
    return [
        Said(start, end, aspect, score.polarity, {})
        for (start, end), aspect, score in zip(spans, aspects, scores, strict=True)
        if score.polarity
    ]


def _with_effects(tree: Tree, clauses: list[Said]) -> list[Said]:
    named = mentions(tree)

    def topics(clause: Said) -> dict[str, str]:
        return {
            topic: tree.text[each.start : each.end].lower() if each.entity.group == DISORDER else ""
            for each in effects(tree, tree.within(clause.start, clause.end), named)
            if (topic := topic_of(each, clause.aspect, clause.polarity))
        }

    return [clause._replace(effects=topics(clause)) for clause in clauses]
