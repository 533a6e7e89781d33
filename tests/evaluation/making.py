"""Gold on which the built-in rules are right once and wrong once."""

import json

from annotation.jobs.running import run_pending
from annotation.models import Review, Split
from scoring.evaluation.actions import evaluate
from scoring.evaluation.report import as_json
from scoring.refining.versions import add_to_draft, publish
from tests.making import add_review, clauses_of, code

MARKED = "It works great. |The headaches are terrible."
# The second polarity is one that no scorer would give.
LABELS = ("effectiveness positive", "side_effects positive")


def add_gold(manager, coders, marked=MARKED, labels=LABELS, split=Split.DEVELOPMENT, **fields):
    review = add_review(manager, marked, **fields)
    Review.objects.filter(pk=review.pk).update(split=split)
    for coder in coders:
        code(coder, review, clauses_of(marked, *labels))
    return review


def published(manager, *edits):
    add_to_draft(manager, edits)
    version = publish(manager, "An edit")
    run_pending(manager.study)
    return version


def evaluated(manager, split=Split.DEVELOPMENT, *scorers):
    evaluation = evaluate(manager, split, scorers)
    run_pending(manager.study)
    evaluation.refresh_from_db()
    assert evaluation.finished
    report = as_json(evaluation)
    return report | {"scorers": {scorer["name"]: scorer for scorer in report["scorers"]}}


def predictions_file(folder, *lines):
    """Each line is a marked text, then the answers of each clause."""
    path = folder / "model.jsonl"
    with path.open("w") as file:
        for marked, *answers in lines:
            spans = ({"start": each["start"], "end": each["end"]} for each in clauses_of(marked))
            clauses = [span | answer for span, answer in zip(spans, answers, strict=True)]
            print(json.dumps({"text": marked.replace("|", ""), "clauses": clauses}), file=file)
    return path
