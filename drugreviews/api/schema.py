"""The OpenAPI schema, from each operation's annotations. It is loaded only when someone asks for it."""

import inspect
import re
from functools import cache
from typing import Any

import msgspec
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ComponentRegistry, ResolvedComponent

from drugreviews.api.errors import ERRORS, Error
from drugreviews.api.operations import Operation
from drugreviews.api.reading import Id

Schema = dict[str, Any]

REFERENCE = "#/components/schemas/{name}"
JSON = "application/json"
FILE = {"type": "string", "format": "binary"}
UPLOAD = {"type": "object", "properties": {"file": FILE}, "required": ["file"], "additionalProperties": False}


@cache
def whole_schema() -> Schema:
    schema = SchemaGenerator().get_schema(public=True)
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return schema | {"security": [{"token": []}]}


class OperationSchema(AutoSchema):
    def get_operation(
        self, path: str, path_regex: str, path_prefix: str, method: str, registry: ComponentRegistry
    ) -> Schema:
        self.registry = registry
        operation: Operation = self.view.operations[method]  # type: ignore[attr-defined]
        summary, _, details = (inspect.getdoc(operation.function) or "").partition("\n\n")
        needs = f"Needs the {operation.role.label.lower()} role." if operation.role else ""
        heavy = "Counts toward the lower rate limit." if operation.heavy else ""
        entry = {
            "operationId": operation.function.__name__,
            "tags": [operation.function.__module__.rpartition(".")[2].replace("_", " ").capitalize()],
            "summary": summary.rstrip("."),
            "description": f"{details}\n\n{needs} {heavy}".strip(),
            "parameters": self._ids(path) + self._query(operation),
            "responses": self._responses(operation),
        }
        if "file" in operation.wants:
            entry["requestBody"] = {"required": True, "content": {"multipart/form-data": {"schema": UPLOAD}}}
        if body := operation.wants.get("body"):
            required = any(field.required for field in msgspec.structs.fields(body))
            entry["requestBody"] = {"required": required, "content": self._json(body)}
        return entry

    def _ids(self, path: str) -> list[Schema]:
        names = re.findall(r"\{(\w+)\}", path)
        return [{"name": name, "in": "path", "required": True, "schema": self._of(Id)} for name in names]

    def _query(self, operation: Operation) -> list[Schema]:
        if (query := operation.wants.get("query")) is None:
            return []
        shape = _described(query)[1][query.__name__]
        return [
            {
                "name": name,
                "in": "query",
                "required": name in shape["required"],
                "description": field.pop("description", ""),
                "schema": field,
            }
            for name, field in shape["properties"].items()
        ]

    def _responses(self, operation: Operation) -> Schema:
        success: Schema = {"description": "Done."}
        if operation.media_types:
            success["content"] = {each.partition(";")[0]: {} for each in operation.media_types}
        elif operation.status != 204:
            success["content"] = self._json(operation.answer)
        impossible = {405, 500, 503} | (set() if operation.wants.keys() & {"body", "file"} else {413, 415})
        return {str(operation.status): success} | {
            str(status): {"description": meaning, "content": self._json(Error)}
            for status, (_, meaning) in ERRORS.items()
            if status not in impossible
        }

    def _json(self, shape: Any) -> Schema:
        return {JSON: {"schema": self._of(shape)}}

    def _of(self, shape: Any) -> Schema:
        schema, parts = _described(shape)
        for name, part in parts.items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name)
            self.registry.register_on_missing(component)
            assert self.registry[component].schema == part, f"Two shapes are called {name}."
        return schema


def _described(shape: Any) -> tuple[Schema, dict[str, Schema]]:
    """Its schema, and those that it refers to. Choices are spelt out in place, since their names repeat."""
    (schema,), parts = msgspec.json.schema_components([shape], ref_template=REFERENCE)
    choices = {REFERENCE.format(name=name): part["enum"] for name, part in parts.items() if "enum" in part}

    def spelt_out(value: Any) -> Any:
        if isinstance(value, list):
            return [spelt_out(each) for each in value]
        if not isinstance(value, dict):
            return value
        if value.get("$ref") in choices:
            return {"type": "string", "enum": choices[value.pop("$ref")]} | value
        return {key: spelt_out(each) for key, each in value.items()}

    return spelt_out(schema), {name: spelt_out(part) for name, part in parts.items() if "enum" not in part}
