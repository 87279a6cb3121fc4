"""Structured output holds an enum's value to its letters, but not to their case."""

from collections.abc import Mapping
from typing import Any


def in_schema_case(document: Any, schema: Mapping[str, Any]) -> Any:
    """The JSON document with each enum value spelt as its JSON schema spells it."""

    def respelt(value: Any, part: Mapping[str, Any]) -> Any:
        if "$ref" in part:
            return respelt(value, schema["$defs"][part["$ref"].rpartition("/")[2]])
        for alternative in part.get("anyOf", ()):
            value = respelt(value, alternative)
        if isinstance(value, dict):
            fields = part.get("properties", {})
            return {name: respelt(each, fields.get(name, {})) for name, each in value.items()}
        if isinstance(value, list):
            return [respelt(each, part.get("items", {})) for each in value]
        spellings = {str(each).casefold(): each for each in part.get("enum", ())}
        return spellings.get(value.casefold(), value) if isinstance(value, str) else value

    return respelt(document, schema)
