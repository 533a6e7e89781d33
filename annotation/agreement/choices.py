"""What a page's address asks for. A stale or mistyped one is not found."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.http import Http404

from annotation.agreement.sample import Sample
from annotation.models import Member, Study
from annotation.stats.comparison import Comparison


def chosen(query: Mapping[str, Any], parameter: str, options: Sequence[str]) -> int:
    """The place of the chosen option; the first, if none is chosen."""
    value = query.get(parameter, options[0] if options else "")
    if value not in options:
        raise Http404
    return options.index(value)


def chosen_question(query: Mapping[str, Any], study: Study) -> int:
    return chosen(query, "question", [question.name for question in study.scheme.questions])


class Pairing(NamedTuple):
    comparison: Comparison
    pair: list[Member]  # empty when more than two coders are compared
    options: dict[str, str]  # each pair's names, by its key in an address


def chosen_pair(query: Mapping[str, Any], sample: Sample) -> Pairing:
    pairs = {sample.pair_key(a, b): (a, b) for a, b in sample.fair.coder_pairs}
    numbers = [None, *pairs.values()][chosen(query, "pair", ["", *pairs])]
    comparison = sample.fair.of_coders(*numbers) if numbers else sample.fair
    compared = [sample.coders[number] for number in comparison.coders]
    options = {key: f"{sample.coders[a].name} and {sample.coders[b].name}" for key, (a, b) in pairs.items()}
    return Pairing(comparison, compared if len(compared) == 2 else [], options)
