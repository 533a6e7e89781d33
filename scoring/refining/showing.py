"""Previews for pages. Whoever is shown a clause here is never asked to code its review."""

from typing import Any

from django.http import HttpRequest

from annotation.coding.blindness import expose_to_scorer
from annotation.jobs.running import enqueue
from annotation.jobs.workers import alive
from annotation.models import Member, Split
from annotation.scheme import Label, Question
from scoring.corpus import parsed
from scoring.drawing import FAILED
from scoring.evaluation.basis import model_chosen
from scoring.refining.previews import Change, Effect, compare
from scoring.refining.shelves import Shelves
from scoring.rules.recipes import Recipe

WHILE_WAITING = 500  # reviews: a page scores no more than these afresh, and leaves more to a worker
GROUPS = {"broken": "Breaks", "fixed": "Fixes", "still_wrong": "Changes, but still wrong"}


def number(request: HttpRequest, name: str) -> int | None:
    text = request.POST.get(name) or request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else None


def what_if(
    member: Member, shelves: Shelves, old: Recipe, new: Recipe, size: int, page: int = 0
) -> dict[str, Any]:
    """What the template `refining/what_if.html` takes. It lists `size` clauses of each group."""
    if sum(shelves.sizes[number] for number in shelves.backlog(heavy=True)) > WHILE_WAITING:
        return {"job": enqueue("preview", member.study), "no_worker": not alive().exists()}
    preview = compare(shelves, old, new)
    asked = zip(shelves.questions, (preview.polarity, preview.aspect), strict=True)
    effects = [(question, effect) for question, effect in asked if question and effect.clauses]
    changed = [(question, effect) for question, effect in effects if effect.changed]
    part = slice(page * size, (page + 1) * size)
    lists = [getattr(effect, group) for _, effect in changed for group in GROUPS]
    ids = {change.review_id for each in lists for change in each[part]}
    reviews = member.study.reviews.only("study", "text", "text_key", "drug").in_bulk(ids)
    if reviews:
        expose_to_scorer(member, list(reviews.values()))

    def row(question: Question, change: Change) -> dict[str, Any]:
        review = reviews[change.review_id]
        labels = {name: _label(question, getattr(change, name)) for name in ("gold", "before", "after")}
        return {"text": review.text[change.start : change.end], "drug": review.drug, **labels}

    def section(question: Question, effect: Effect) -> dict[str, Any]:
        groups = [
            (
                title,
                len(changes),
                [row(question, each) for each in changes[part] if each.review_id in reviews],
            )
            for group, title in GROUPS.items()
            if (changes := getattr(effect, group))
        ]
        return {
            "title": question.title,
            "effect": effect,
            "accuracy": f"{100 * effect.accuracy_change:+.2f}".replace("-", "−"),
            "macro_f1": f"{effect.macro_f1_change:+.4f}".replace("-", "−"),
            "groups": [group for group in groups if group[2]],
        }

    return {
        "sections": [section(*each) for each in changed],
        "clauses": max((effect.clauses for _, effect in effects), default=0),
        "model_chosen": model_chosen(member.study, Split.DEVELOPMENT) if changed else 0,
        "page": page,
        "more": size and any(len(each) > part.stop for each in lists),
    }


def clause_in_hand(request: HttpRequest, member: Member, recipe: Recipe) -> dict[str, Any] | None:
    """A rule set's answer on the development clause that the request names, beside gold."""
    start, machine = (
        number(request, "start"),
        "aspect" if request.POST.get("about") == "aspect" else "polarity",
    )
    reviews = member.study.reviews.filter(pk=number(request, "review") or 0, split=Split.DEVELOPMENT)
    review, question = next(parsed(reviews, "gold__clauses"), None), member.study.scheme.answered_by(machine)
    starts = [start for start, _ in review.spans] if review else []
    if not review or not question or start not in starts:
        return None
    place, scorer = starts.index(start), recipe.scorer()
    if machine == "aspect":
        given = scorer.tagger.aspects(
            review.tree, review.spans, review.drug, review.condition, review.sections
        )
        answer: str | None = given[place]
    else:
        scores = scorer.score(review.tree, review.spans, drug=review.drug, condition=review.condition)
        answer = scores[place].polarity
    expose_to_scorer(member, list(reviews))
    return {"right": answer == review.clauses[place].get(question.name), "answer": _label(question, answer)}


def _label(question: Question, value: str | None) -> Label:
    unlisted = Label(value, value.replace("_", " ").capitalize()) if value else FAILED
    return next((label for label in question.labels if label.value == value), unlisted)
