from functools import cache
from pathlib import Path

from django import template
from django.templatetags.static import static
from django.utils.html import format_html_join

register = template.Library()

STATIC = Path(__file__).parents[1] / "static"


@register.simple_tag
@cache
def preload_modules(folder: str) -> str:
    """Has the browser fetch a folder's scripts together, and not one level of imports at a time."""
    names = sorted(path.name for path in (STATIC / folder).glob("*.js"))
    return format_html_join(
        "\n", '<link rel="modulepreload" href="{}">', ([static(f"{folder}/{name}")] for name in names)
    )
