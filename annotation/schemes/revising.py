"""Turning a draft into the next edition of a scheme, under which every earlier coding is still valid.

In a draft, a new question has no name and a new label no value.
"""

import re
from collections.abc import Collection, Iterable, Sequence

from django.utils.text import slugify
from msgspec.structs import replace

from annotation.clauses import RESERVED_KEYS
from annotation.errors import Refusal
from annotation.scheme import Label, Question, Scheme

KEY = re.compile("[a-z0-9]?")
MOST_LABELS = 1000
LONGEST_NAME = 80
LONGEST_SYMBOL = 3


def revised(old: Scheme, draft: Scheme, *, in_use: bool) -> Scheme:
    """Whatever the draft leaves out is dropped, or only retired if the scheme is `in_use`."""
    earlier = {question.name: question for question in old.questions}
    questions: list[Question] = []
    for question in draft.questions:
        before = earlier.pop(question.name, None)
        if before:
            late = before.late or (in_use and before.retired)
            question = replace(question, machine=before.machine, late=late)
        elif question.title or any(label.name for label in question.labels):
            taken = {each.name for each in (*old.questions, *questions)} | RESERVED_KEYS
            question = replace(question, name=_slug(question.title, taken), machine=None, late=in_use)
        else:
            continue
        # The machine goes on giving the labels that it knows, so those must stay too.
        questions.append(_with_labels(question, before, keep=in_use or bool(question.machine)))
    questions += [replace(question, retired=True) for question in earlier.values() if in_use]
    scheme = replace(draft, questions=tuple(map(_freeing_retired_keys, questions)))
    _check(scheme)
    return scheme


def changes(old: Scheme, new: Scheme) -> list[str]:
    """What coders should know about the new edition."""
    found = [f"The unit is now the {new.unit}."] if old.unit != new.unit else []
    found += ["The guidance on boundaries changed."] if old.guidance != new.guidance else []
    earlier = {question.name: question for question in old.questions}
    for question in new.questions:
        before = earlier.pop(question.name, None)
        if before is None:
            found.append(f"Added the question “{question.title}”.")
            continue
        found += _differences(before, question, before.title, question.title)
        labels = {label.value: label for label in before.labels}
        if [value for value in question.values if value in labels] != [
            value for value in labels if value in question.values
        ]:
            found.append(f"Reordered the labels of “{question.title}”.")
        for label in question.labels:
            was = labels.pop(label.value, None)
            found += _differences(was, label, was.name, label.name) if was else [f"Added “{label.name}”."]
        found += [f"Removed “{label.name}”." for label in labels.values()]
    return found + [f"Removed the question “{question.title}”." for question in earlier.values()]


def _differences(old: Label | Question, new: Label | Question, old_name: str, name: str) -> list[str]:
    found = [f"Renamed “{old_name}” to “{name}”."] if old_name != name else []
    if old.retired != new.retired:
        return [*found, f"{'Retired' if new.retired else 'Brought back'} “{name}”."]
    parts = ("definition", "guidance", "kind", "key", "colour", "symbol", "exclusive")
    changed = [part for part in parts if getattr(old, part, None) != getattr(new, part, None)]
    listed = ", ".join(changed).replace("exclusive", "rule on other labels")
    return [*found, f"Changed the {listed} of “{name}”."] if changed else found


def _with_labels(question: Question, before: Question | None, *, keep: bool) -> Question:
    several = question.kind == "several"
    if keep and before and several != (before.kind == "several"):
        raise Refusal(
            f"“{before.title}” cannot change between one label and several, since its answers would "
            "no longer fit. Retire it and add a new question."
        )
    earlier = {label.value: label for label in before.labels} if before else {}
    labels: list[Label] = []
    for label in question.labels:
        label = replace(label, exclusive=label.exclusive and several)
        if was := earlier.pop(label.value, None):
            if keep and label.exclusive and not was.exclusive:
                raise Refusal(
                    f"Earlier codings may have “{was.name}” with other labels, so it cannot rule them out "
                    "now. Retire it and add a new label."
                )
            labels.append(label)
        elif label.name or label.definition or label.key:
            taken = [*(before.values if before else ()), *(each.value for each in labels)]
            labels.append(replace(label, value=_slug(label.name, taken)))
    labels += [replace(label, retired=True) for label in earlier.values() if keep]
    return replace(question, labels=tuple(labels))


def _freeing_retired_keys(question: Question) -> Question:
    labels = (
        replace(label, key="") if label.retired or question.retired else label for label in question.labels
    )
    return replace(question, labels=tuple(labels))


def _slug(name: str, taken: Collection[str]) -> str:
    stem = slug = slugify(name, allow_unicode=True).replace("-", "_") or "label"
    number = 1
    while slug in taken:
        number += 1
        slug = f"{stem}_{number}"
    return slug


def _check(scheme: Scheme) -> None:
    if not scheme.asked:
        raise Refusal("The codebook needs at least one question.")
    if sum(len(question.labels) for question in scheme.questions) > MOST_LABELS:
        raise Refusal(f"A codebook can have at most {MOST_LABELS:,} labels.")
    _check_names([question.title for question in scheme.questions], "question")
    for question in scheme.questions:
        _check_names([label.name for label in question.labels], f"label of “{question.title}”")
        if not question.retired and all(label.retired for label in question.labels):
            raise Refusal(f"“{question.title}” needs at least one label that is not retired.")
    _check_cues(label for question in scheme.questions for label in question.labels)


def _check_names(names: Sequence[str], what: str) -> None:
    seen = set()
    for name in names:
        if not 0 < len(name) <= LONGEST_NAME:
            raise Refusal(f"Every {what} needs a name, of at most {LONGEST_NAME} characters.")
        if name.casefold() in seen:
            raise Refusal(f"More than one {what} is called “{name}”.")
        seen.add(name.casefold())


def _check_cues(labels: Iterable[Label]) -> None:
    owners: dict[str, str] = {}
    for label in labels:
        if len(label.symbol) > LONGEST_SYMBOL:
            raise Refusal(f"The symbol for “{label.name}” must be at most {LONGEST_SYMBOL} characters.")
        if not KEY.fullmatch(label.key):
            raise Refusal(f"The key for “{label.name}” must be one letter from a to z, or one digit.")
        if label.key in owners:
            raise Refusal(
                f"“{owners[label.key]}” and “{label.name}” both have the key {label.key}. Change one."
            )
        if label.key:
            owners[label.key] = label.name
