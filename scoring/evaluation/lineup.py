"""The scorers that a study can compare, and the answering of those that can be run at any time."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from annotation.chunks import chunks
from annotation.clauses import Clause, Span, span
from annotation.errors import Refusal
from annotation.models import Gold, Review, Split, Study
from annotation.scheme import Scheme
from scoring.corpus import parse_some
from scoring.evaluation.entrants import as_coding, enter, store_answers
from scoring.learners.catalogue import LEARNERS
from scoring.learning import answering
from scoring.models.evaluation import Answer, Entrant
from scoring.parsed import unlabelled
from scoring.refining.versions import version

if TYPE_CHECKING:
    from scoring.scorers import Scorer

Kind = Entrant.Kind

SHIPPED = ("rules", "paper", "vader")
SUGGESTIONS = "suggestions"
VERSION = re.compile(r"v(\d+)")
ANSWERED_PER_STEP = 600


def is_reserved(name: str) -> bool:
    """A learner's name also heads those of its variants, such as “vote-switch-mined”."""
    name, variants = name.lower(), tuple(f"{learner}-" for learner in LEARNERS)
    return (
        name in {*SHIPPED, SUGGESTIONS, *LEARNERS}
        or name.startswith(variants)
        or bool(VERSION.fullmatch(name))
    )


def available(study: Study) -> list[str]:
    """In the table's order: the study's own rules, newest first, then the rest."""
    polarity, aspect = map(study.scheme.answered_by, ("polarity", "aspect"))
    numbers = study.rule_set_versions.order_by("-number").values_list("number", flat=True)
    rule_sets = [*(f"v{number}" for number in numbers), *(SHIPPED if polarity else SHIPPED[:1])]
    stored = study.entrants.filter(ready=True, kind__in=[Kind.LEARNED, Kind.UPLOADED]).order_by(
        "kind", "name"
    )
    return [*(rule_sets if polarity or aspect else []), *stored.values_list("name", flat=True), SUGGESTIONS]


def chosen(study: Study, split: str, names: Sequence[str] = ()) -> list[str]:
    """By default, all. The test split is not for choosing among versions, so there only the newest is."""
    offered = available(study)
    if unknown := [name for name in names if name not in offered]:
        if unknown[0] in LEARNERS:
            raise Refusal(f"“{unknown[0]}” has no model in this study. Train one under Scorer, Models.")
        raise Refusal(f"There is no scorer called “{unknown[0]}”. Choose from: {', '.join(offered)}.")
    if names:
        return list(dict.fromkeys(names))
    return [
        name for name in offered if split != Split.TEST or name == offered[0] or not VERSION.fullmatch(name)
    ]


def entrant_for(study: Study, name: str) -> Entrant | None:
    """None if it has been withdrawn, or is being replaced."""
    polarity, aspect = (
        [question.name] if question else []
        for question in map(study.scheme.answered_by, ("polarity", "aspect"))
    )
    if name == SUGGESTIONS:
        about = "The clauses and aspects that were suggested for coders"
        questions = aspect if study.scheme.unit == "clause" else []  # sentences are offered with no aspect
        return enter(study, name, kind=Kind.SUGGESTED, questions=questions, version="", about=about)
    if name not in SHIPPED and not VERSION.fullmatch(name):
        return study.entrants.filter(name=name, ready=True).first()

    from scoring.scorers import SCORERS, tagger_of  # slow to load, and only workers need them

    number, scorer, tags = None if name in SHIPPED else int(name[1:]), _scorer(study, name), name != "vader"
    return enter(
        study,
        name,
        kind=Kind.VERSION if number else Kind.SHIPPED,
        questions=polarity + (aspect if tags else []),
        version=f"{scorer.version}-{tagger_of(scorer).version}" if tags else scorer.version,
        about=version(study, number).note if number else SCORERS[name],
        number=number,
    )


def _scorer(study: Study, name: str) -> "Scorer":
    from scoring.scorers import get_scorer

    return get_scorer(name) if name in SHIPPED else version(study, int(name[1:])).scorer


def answer_some(entrant: Entrant, gold_ids: Sequence[int]) -> bool:
    """Answers some of the gold that it has not yet. Returns whether there was any."""
    if entrant.kind == Kind.UPLOADED:
        return False
    if entrant.kind == Kind.LEARNED:
        return answering.answer_some(entrant, gold_ids)
    done = set(entrant.answers.values_list("gold", flat=True))
    for chunk in chunks((pk for pk in gold_ids if pk not in done), ANSWERED_PER_STEP):
        golds = Gold.objects.filter(pk__in=chunk)
        if parse_some(Review.objects.filter(pk__in=golds.values("review"))):
            return True
        related = "review__suggestion" if entrant.kind == Kind.SUGGESTED else "review__parse"
        if rows := list(golds.select_related(related)):  # or else they have been erased
            codings = _codings(entrant, rows)
            store_answers(entrant, codings, {gold.review_id: gold.pk for gold in rows})
            return True
    return False


def _codings(entrant: Entrant, golds: Sequence[Gold]) -> dict[int, list[Clause]]:
    scheme = entrant.study.scheme
    if entrant.kind == Kind.SUGGESTED:
        made = (gold.review.suggestion for gold in golds)
        return {each.pk: suggested(scheme, each.clauses, each.sentences) for each in made}
    scorer, aspect = _scorer(entrant.study, entrant.name), scheme.answered_by("aspect")
    question = aspect.name if aspect and aspect.name in entrant.questions else ""
    tagged = _tagged_alike(entrant, golds) if question else {}
    return {gold.review_id: _scored(scorer, scheme, gold, question, tagged.get(gold.pk)) for gold in golds}


def _tagged_alike(entrant: Entrant, golds: Sequence[Gold]) -> dict[int | None, list[Clause]]:
    """Tagging is slower than scoring, and most versions share a tagger, so one borrows another's aspects."""
    _, _, tagger = entrant.version.partition("-")
    alike = entrant.study.entrants.filter(
        kind__in=[Kind.VERSION, Kind.SHIPPED], version__endswith=f"-{tagger}"
    )
    alike = alike.filter(questions=entrant.questions).exclude(pk=entrant.pk)
    lenders = Answer.objects.filter(gold=golds[0], entrant__in=alike).values_list("entrant", flat=True)
    return dict(Answer.objects.filter(gold__in=golds, entrant=lenders.first()).values_list("gold", "clauses"))


def suggested(scheme: Scheme, clauses: list[Clause], sentences: list[Span]) -> list[Clause]:
    """What assisted coders start from, whether or not this review's coders were."""
    if scheme.unit == "sentence":
        return unlabelled(sentences)
    question = scheme.answered_by("aspect")
    return [
        {"start": clause["start"], "end": clause["end"]}
        | ({question.name: clause.get("aspect")} if question else {})
        for clause in clauses
    ]


def _scored(
    scorer: "Scorer", scheme: Scheme, gold: Gold, aspect: str, borrowed: list[Clause] | None
) -> list[Clause]:
    """`aspect` names the question that the tagger answers, if any."""
    from scoring.scorers import tagger_of

    review, spans = gold.review, list(map(span, gold.clauses))
    if (tree := review.parse.tree()) is None:
        return unlabelled(spans)
    coding = as_coding(scheme, spans, scorer.score(tree, spans, drug=review.drug, condition=review.condition))
    if not aspect:
        return coding
    if borrowed:
        tagged = [clause[aspect] for clause in borrowed]
    else:
        tagged = tagger_of(scorer).aspects(tree, spans, review.drug, review.condition, review.sections)
    return [clause | {aspect: value} for clause, value in zip(coding, tagged, strict=True)]
