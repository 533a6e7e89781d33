"""What a request sends, read strictly: a mistyped name or type is refused, and never guessed at."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, Literal, get_origin, get_type_hints

import msgspec
from django import forms
from django.core.files.uploadedfile import UploadedFile
from msgspec import Meta
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.request import Request

from annotation.errors import Refusal
from annotation.files.limits import FILE_BYTES, MEGABYTE
from drugreviews.api.errors import Malformed, TooLarge

LARGEST_BODY = 2 * MEGABYTE
DEEPEST = 20
LARGEST_ID = 2**53 - 1  # beyond this, JavaScript would round it
Id = Annotated[int, Meta(ge=0, le=LARGEST_ID)]


def _number(text: str) -> float:
    """JSON makes no difference between 2 and 2.0, and a data frame often writes the second."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) <= LARGEST_ID else value


DECODER = msgspec.json.Decoder(float_hook=_number)


class Sent(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """The base of every body and query."""

    def given(self) -> dict[str, Any]:
        values = msgspec.structs.asdict(self)
        return {name: value for name, value in values.items() if value is not msgspec.UNSET}


def read_query(request: Request, shape: type[Sent]) -> Sent:
    given = request.query_params.lists()
    values = {name: each if name in _repeatable(shape) or len(each) > 1 else each[0] for name, each in given}
    return _converted(values, shape, "The query", strict=False)


@cache
def _repeatable(shape: type[Sent]) -> set[str]:
    return {name for name, kind in get_type_hints(shape).items() if get_origin(kind) is list}


def read_body(request: Request, shape: type[Sent]) -> Sent:
    """A body with nothing required may be left out."""
    body = _within(request, LARGEST_BODY, "application/json") and request.body
    try:
        return _converted(DECODER.decode(body or b"{}"), shape, "The body", strict=True)
    except (msgspec.DecodeError, UnicodeError) as fault:
        raise Malformed(f"The body is not JSON in UTF-8. {fault}") from None
    except RecursionError:
        raise Malformed(f"The body is nested more than {DEEPEST} deep.") from None


def read_file(request: Request) -> UploadedFile:
    _within(request, FILE_BYTES + LARGEST_BODY, "multipart/form-data")
    if request.data.keys() - {"file"}:
        raise Malformed("Send one file, as a part named “file”. Options go in the query.")
    if len(request.FILES.getlist("file")) != 1:
        raise Refusal("Send just one file, in a part named “file” that has a file name.")
    return request.FILES["file"]


def _within(request: Request, limit: int, media_type: str) -> int:
    """The length of the body, which is refused unread if it is too long or of the wrong type."""
    declared = request.META.get("CONTENT_LENGTH") or "0"
    if not declared.isdecimal() or "HTTP_TRANSFER_ENCODING" in request.META:
        raise Malformed("Send the body with its Content-Length.")
    if (length := int(declared)) > limit:
        raise TooLarge(f"This takes a body of up to {limit // MEGABYTE:,} MB.")
    if length and request.content_type.partition(";")[0].strip().lower() != media_type:
        raise UnsupportedMediaType(media_type, f"Send the body with the Content-Type {media_type}.")
    return length


def _converted(values: object, shape: type[Sent], what: str, *, strict: bool) -> Sent:
    _check_plain(values, what, 0)
    try:
        return msgspec.convert(values, shape, strict=strict)
    except msgspec.ValidationError as fault:
        raise Malformed(f"{what} does not match the schema. {fault}.") from None


def _check_plain(value: object, what: str, depth: int) -> None:
    if isinstance(value, str) and "\0" in value:  # PostgreSQL can neither store nor search for it
        raise Refusal(f"{what} holds a null character.")
    if isinstance(value, dict | list):
        if depth == DEEPEST:
            raise Malformed(f"{what} is nested more than {DEEPEST} deep.")
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_plain(part, what, depth + 1)


def one_of(names: Iterable[str]) -> Any:
    return Literal[tuple(names)]


def shape_of(
    form: type[forms.Form],
    name: str,
    *,
    base: type[Sent] = Sent,
    partial: bool = False,
    **others: tuple[Any, Any],
) -> type[Sent]:
    """A body with the fields, limits, defaults and help of a page's form.

    `others` add fields or replace them, as (type, default). In a `partial` one, anything may be left out.
    """
    fields = {key: others.get(key) or _field(field, partial) for key, field in form.base_fields.items()}
    listed = [(key, *field) for key, field in (fields | others).items()]
    return msgspec.defstruct(name, listed, bases=(base,), kw_only=True)  # type: ignore[return-value]


def _field(field: Any, partial: bool) -> tuple[Any, Any]:
    kind: Any
    blank: Any
    limits: dict[str, Any] = {}
    if isinstance(field, forms.BooleanField):
        kind, blank = bool, False
    elif isinstance(field, forms.IntegerField):
        kind, blank, limits = int, msgspec.UNSET, {"ge": field.min_value, "le": field.max_value or LARGEST_ID}
    elif isinstance(field, forms.ChoiceField):
        values = tuple(value for value, _ in field.choices)  # type: ignore[union-attr, misc]
        kind, blank = (one_of(values) if values else str), ""  # with none, they depend on the study
        if isinstance(field, forms.MultipleChoiceField):
            kind, blank = list[kind], []
    else:
        kind, blank, limits = str, "", {"min_length": int(field.required), "max_length": field.max_length}
    label = field.label if not field.label or field.label.endswith("?") else f"{field.label}."
    about = " ".join(filter(None, [label, field.help_text]))
    kind = Annotated[kind, Meta(description=about or None, **limits)]
    if partial:
        return kind, msgspec.UNSET
    return (
        kind,
        field.initial if field.initial is not None else msgspec.NODEFAULT if field.required else blank,
    )
