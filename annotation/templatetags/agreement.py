"""Showing an estimate, in figures and as a mark on a scale from 0 to 1."""

from typing import Any

from django import template

from annotation.agreement import wording
from annotation.stats.resampling import Estimate

register = template.Library()
register.filter("value", wording.value)
register.filter("interval", wording.interval)
register.filter("why_undefined", wording.why_undefined)


@register.filter
def hundredths(number: float) -> str:
    """A place on the scale, for CSS. What is below 0 is drawn at 0."""
    return f"{100 * min(max(number, 0), 1):.1f}%"


@register.inclusion_tag("agreement/parts/estimate.html")
def estimate(figure: Estimate, is_share: bool = False) -> dict[str, Any]:
    return {
        "value": wording.value(figure, is_share),
        "beside": wording.interval(figure, is_share) or wording.why_undefined(figure),
        "figure": figure,
    }
