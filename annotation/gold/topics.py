"""What a dispute is about, kept as lines of text so that the queue can be filtered without the codings."""

from collections.abc import Sequence

from annotation.clauses import labels_of
from annotation.gold.voting import Outcome
from annotation.scheme import Scheme

BOUNDARIES, CHECK, FLAGGED, REOPENED = "boundaries", "check", "flagged", "reopened"


def kinds(scheme: Scheme) -> dict[str, str]:
    return {
        BOUNDARIES: "Boundaries",
        **{_question(question.name): question.title for question in scheme.questions},
        FLAGGED: "Note or flag",
        CHECK: "Only to check",
        REOPENED: "Reopened",
    }


def labels(scheme: Scheme) -> dict[str, dict[str, str]]:
    """The labels' topics and names, under their questions' titles."""
    return {
        question.title: {_label(question.name, label.value): label.name for label in question.labels}
        for question in scheme.questions
    }


def describe(outcomes: Sequence[Outcome], scheme: Scheme, *, reopened: bool) -> str:
    disputed = [outcome for outcome in outcomes if not outcome.settled]
    found = {REOPENED} if reopened else set() if disputed else {CHECK}
    for outcome in outcomes:
        given = [clause for version in outcome.segment.versions for clause in version]
        if any(clause.get("meta", {}).get(key) for clause in given for key in ("note", "unsure")):
            found.add(FLAGGED)
        if disputed and outcome.settled:
            continue
        if outcome.open_boundaries:
            found.add(BOUNDARIES)
        found.update(map(_question, outcome.open_questions))
        for question in scheme.questions:
            for clause in given:
                found.update(_label(question.name, value) for value in labels_of(clause.get(question.name)))
    return "".join(map(line, sorted(found)))


def named(description: str, names: dict[str, str]) -> list[str]:
    return [name for topic, name in names.items() if line(topic) in description]


def line(topic: str) -> str:
    """What a description contains if it has this topic."""
    return f"\n{topic}\n"


def _question(name: str) -> str:
    return f"question:{name}"


def _label(question: str, value: str) -> str:
    return f"label:{question}:{value}"
