"""Tags that every template has."""

from typing import Any

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from annotation.counting import counted
from annotation.scheme import Label, Scheme

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )


@register.simple_tag
def chip(label: Label) -> str:
    return format_html(
        '<span class="chip {}"><span class="symbol" aria-hidden="true">{}</span>{}</span>',
        label.colour,
        label.symbol,
        label.name,
    )


@register.filter
def labels(clause: dict[str, Any], scheme: Scheme) -> list[Label]:
    """The labels that a clause has, in the scheme's order."""
    return [label for question in scheme.questions for label in question.chosen(clause)]


@register.filter
def excerpt(text: str, clause: dict[str, Any]) -> str:
    return text[clause["start"] : clause["end"]]


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    return "–" if share is None else f"{share:.{decimals}%}"


register.filter(counted)
