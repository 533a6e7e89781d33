"""A release's data card: written once, then shown as a page and as Markdown."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from annotation.clauses import labels_of
from annotation.files import markdown
from annotation.files.clause_rows import Line
from annotation.models import Batch, Gold, Release, Split, Study
from annotation.releases.options import Included, Options, Scope
from annotation.scheme import Scheme

Section = dict[str, Any]

NO_TEXT = (
    "The reviews’ text is left out. To put it back, import the source files into a study, export its "
    "reviews, and join them on review_key. text_sha256 is the SHA-256 of the text that the offsets count in."
)
WITH_TEXT = "The files hold the reviews’ text. Check the terms of its source before you pass them on."
REVISED = (
    "Reviews were erased on request, and the files leave them out. Please delete copies of earlier "
    "revisions. The sections below describe revision 1."
)
FORMAT = (
    "gold.jsonl has a line for each review, and gold.csv a row for each clause. Offsets count Unicode code "
    "points from 0, and the end is not included. scheme.json holds the codebook."
)


class Tally:
    """Counts of reviews, clauses and labels."""

    def __init__(self, lines: Iterable[Line], scheme: Scheme) -> None:
        self.reviews: Counter[str] = Counter()  # by split
        self.clauses: Counter[str] = Counter()
        self.labels: Counter[tuple[str, str]] = Counter()  # by question and label
        self.answered: Counter[str] = Counter()  # clauses, by question: one may have been added mid-study
        self.decisions: Counter[str] = Counter()  # of clauses
        self.after_scorer = 0  # reviews
        for line in lines:
            metas = [clause.get("meta", {}) for clause in line["clauses"]]
            self.decisions.update(meta.get("decision") for meta in metas)
            self.after_scorer += any("after_scorer" in meta for meta in metas)
            self.reviews[line["split"]] += 1
            self.clauses[line["split"]] += len(line["clauses"])
            for question in scheme.questions:
                given = [clause[question.name] for clause in line["clauses"] if question.name in clause]
                self.answered[question.name] += len(given)
                for answer in given:
                    for value in labels_of(answer):
                        self.labels[question.name, value] += 1


def write_card(
    study: Study,
    options: Options,
    scope: Scope,
    gold: Iterable[Line],
    sample: Iterable[Line] | None,
    override: str,
) -> dict[str, Any]:
    included, awaiting = scope.included, scope.awaiting
    tally = Tally(gold, study.scheme)
    sampled = Tally(sample, study.scheme) if sample else None
    choices = options.described(study)
    if sampled:
        each = max(count for (question, _), count in sampled.labels.items() if question == options.balance)
        choices["Balanced sample"] += f": {each:,} of each label"
    splits = [[split.label, tally.reviews[split], tally.clauses[split]] for split in Split]
    sections = [
        _section("Contents", _contents(study, options), ["Split", "Reviews", "Clauses"], splits),
        _decisions(study, scope, tally, override),
        _agreement(study, scope),
        _labels(study, included, tally, sampled),
        _section("Sources", [], ["File", "Reviews"], Counter(row.source or "–" for row in included).items()),
        _batches(study, included),
        _section("Options", [], ["Option", "Choice"], choices.items()),
    ]
    totals = {"reviews": len(included), "clauses": tally.clauses.total(), "awaiting": awaiting}
    return {"study": study.name, **totals, "choices": choices, "sections": sections}


def revised(release: Release, tally: Tally, checksum: str, now: datetime) -> dict[str, Any]:
    """The card of the release's next revision, which lists the earlier ones for those who cited them."""
    card, sections = release.card, release.card["sections"]
    totals = {"reviews": tally.reviews.total(), "clauses": tally.clauses.total()}
    if release.revision == 1:
        rows = [[1, f"{release.created_at:%Y-%m-%d}", card["reviews"], card["clauses"], release.checksum]]
    else:
        rows, sections = sections[0]["rows"], sections[1:]
    rows = [*rows, [release.revision + 1, f"{now:%Y-%m-%d}", *totals.values(), checksum]]
    history = _section("Revisions", [REVISED], ["Revision", "Date", "Reviews", "Clauses", "Checksum"], rows)
    return card | totals | {"sections": [history, *sections]}


def _section(title: str, paragraphs: list[str], head: list[str], rows: Iterable[Sequence[object]]) -> Section:
    cells = [[f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in rows]
    numeric = [all(re.fullmatch(r"[\d,.%–]+", str(row[i])) for row in cells) for i in range(len(head))]
    return {"title": title, "paragraphs": paragraphs, "head": head, "rows": cells, "numeric": numeric}


def _contents(study: Study, options: Options) -> list[str]:
    paragraphs = [FORMAT]
    if options.balance:
        paragraphs.append("sample.jsonl and sample.csv hold only the clauses drawn for the balanced sample.")
    if options.raw_labels:
        paragraphs.append(
            "codings.jsonl and codings.csv hold each coder’s independent labels, under pseudonyms."
        )
    split = (
        f"About {study.test_percent}% of the study’s reviews are in the test split, by a hash of their text."
    )
    demo = ["The reviews and coders are made up."] if study.is_demo else []
    return [*demo, *paragraphs, WITH_TEXT if options.text else NO_TEXT, split]


def _decisions(study: Study, scope: Scope, tally: Tally, override: str) -> Section:
    included, awaiting = scope.included, scope.awaiting
    paragraphs = [f"The study’s policy when this was made: “{study.get_policy_display()}”."]
    if study.consensus and any(row.method == Gold.Method.ADJUDICATED for row in included):
        paragraphs.append("It is a consensus study: people may have adjudicated reviews that they coded.")
    if awaiting:
        paragraphs.append(
            f"Coded reviews in this release’s scope that still awaited adjudication: {awaiting:,}. "
            "They are left out, so it leans toward reviews that were easy to agree on. "
            f"It was made anyway, for this reason: “{override}”"
        )
    else:
        paragraphs.append("No coded review in this release’s scope awaited adjudication.")
    if stale := sum(row.stale for row in included):
        paragraphs.append(
            f"Reviews that a coder revised after adjudication, whose decision stands: {stale:,}."
        )
    if tally.after_scorer:
        paragraphs.append(f"Reviews decided again after a scorer questioned them: {tally.after_scorer:,}.")
    paragraphs.append(
        "Each clause is counted by its own decision, so the undisputed clauses of an adjudicated review "
        "count as agreed."
    )
    reviews = Counter(row.method for row in included)
    rows = [
        [method.label, reviews[method], tally.decisions[method]]
        for method in Gold.Method
        if reviews[method] or tally.decisions[method]
    ]
    return _section("How gold was decided", paragraphs, ["Decision", "Reviews", "Clauses"], rows)


def _agreement(study: Study, scope: Scope) -> Section:
    # NumPy is too slow to load for every command.
    from annotation.agreement.figures import headline
    from annotation.agreement.paper import Paper

    report = headline(study, scope.coded)
    paragraphs = [Paper(study, report).paragraph()]
    if report["reviews"] and len(scope.coded) > len(scope.included):
        paragraphs.append(
            "These figures also cover the coded reviews in scope that the release leaves out, since "
            "measuring only those that were easy to agree on would flatter them."
        )
    return _section("Agreement", paragraphs, [], [])


def _labels(study: Study, included: list[Included], tally: Tally, sampled: Tally | None) -> Section:
    used = ", ".join(map(str, sorted({row.codebook for row in included})))
    paragraph = (
        f"The unit is the {study.scheme.unit}. scheme.json is version {study.scheme_version.number} of the "
        f"codebook. Versions in force when the gold was decided: {used}."
    )
    rows = [
        [question.title, label.name, count, f"{count / tally.answered[question.name]:.1%}"]
        + ([sampled.labels[question.name, label.value]] if sampled else [])
        for question in study.scheme.questions
        if tally.answered[question.name]
        for label in question.labels
        if (count := tally.labels[question.name, label.value]) or not label.retired
    ]
    gaps = [
        f"Clauses coded while “{question.title}” was not asked, which its shares leave out: {missing:,}."
        for question in study.scheme.questions
        if (missing := tally.clauses.total() - tally.answered[question.name])
    ]
    head = ["Question", "Label", "Clauses", "Share"] + (["In the sample"] if sampled else [])
    return _section("Scheme and labels", [paragraph, *gaps], head, rows)


def _batches(study: Study, included: list[Included]) -> Section:
    counts = Counter(row.batch for row in included)
    rows = [
        [batch.name, _how_drawn(batch), batch.reviews.count(), counts[batch.pk]]
        for batch in study.batches.order_by("pk")
        if batch.pk in counts
    ]
    return _section("Batches", [], ["Batch", "How it was drawn", "Reviews", "In this release"], rows)


def _how_drawn(batch: Batch) -> str:
    details, how = batch.details, batch.get_method_display()
    if "by" in details:
        how += f" by {details['by']}, {'equally' if details['equally'] else 'in proportion'}"
    if "drawn_from" in details:
        how += f": {details['size']:,} of {details['drawn_from']:,} different texts, seed {batch.seed}"
    return how


def as_markdown(release: Release) -> str:
    card = release.card
    blocks = [
        f"# {markdown.escaped(card['study'])}: {markdown.escaped(release.name)}",
        markdown.escaped(release.description),
        f"Released on {release.created_at:%Y-%m-%d} with drugreviews. "
        f"Reviews: {card['reviews']:,}. Clauses: {card['clauses']:,}.",
        f"Checksum: `{release.checksum}`, the SHA-256 of `SHA256SUMS`. "
        "Check the files with `sha256sum -c SHA256SUMS`.",
    ]
    for section in card["sections"]:
        blocks += [f"## {section['title']}", *map(markdown.escaped, section["paragraphs"])]
        if section["rows"]:
            blocks.append(markdown.table(section["head"], section["rows"]))
    return "\n\n".join(filter(None, blocks)) + "\n"
