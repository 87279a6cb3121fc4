"""The base of everything that is stored or sent between processes, and its upgrades."""

import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self, TypeVar, get_args

from pydantic import ConfigDict, Field, ValidationError
from pydantic_core import PydanticCustomError

from fd_advisor.platform.errors import NewerMessage
from fd_advisor.platform.values import Value

V = TypeVar("V", bound=Value)
Upgrade = Callable[[dict[str, Any]], dict[str, Any]]

_VERSION = "schema_version"


def version(number: int) -> Any:
    return Field(default=number, ge=number, le=number)


class Message(Value):
    """To change one, raise its `schema_version` and add the step from the version before:

    schema_version: int = version(2)
    upgrades = {1: lambda old: old | {"channel": "app"}}
    """

    # Only servers import these, and a workflow must not stall building one on first use.
    model_config = ConfigDict(defer_build=False)

    schema_version: int = version(1)

    upgrades: ClassVar[Mapping[int, Upgrade]] = {}
    """From each older version's JSON to the next one's."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for annotation in inspect.get_annotations(cls).values():
            _build_values_in(annotation)

    @classmethod
    def stored_name(cls) -> str:
        """Part of the stored format, so a class that is renamed returns its first name."""
        return cls.__name__

    @classmethod
    def current_version(cls) -> int:
        number: int = cls.model_fields[_VERSION].default
        return number

    @classmethod
    def model_validate_json(cls, json_data: str | bytes | bytearray, **options: Any) -> Self:
        """Works on the raw JSON, since a `before` validator would break strict decimals."""
        try:
            return super().model_validate_json(json_data, **options)
        except ValidationError as error:
            if all(each["loc"][-1:] != (_VERSION,) for each in error.errors()):
                raise
        upgraded = cls._upgraded(json.loads(json_data))
        return super().model_validate_json(json.dumps(upgraded), **options)

    @classmethod
    def _upgraded(cls, document: Any) -> Any:
        """What is no version of this message comes back as it is, for validation to refuse."""
        if not isinstance(document, dict):
            return document
        written = document.get(_VERSION, cls.current_version())
        if type(written) is not int or written < 1:
            return document
        if written > cls.current_version():
            raise NewerMessage(cls.__name__, written)
        for step in range(written, cls.current_version()):
            document = cls._stepped_from(step, document)
        return {name: cls._upgraded_field(name, value) for name, value in document.items()}

    @classmethod
    def _stepped_from(cls, step: int, document: dict[str, Any]) -> dict[str, Any]:
        upgrade = cls.upgrades[step]
        try:
            return upgrade(document) | {_VERSION: step + 1}
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            # A step is handed JSON that nothing has validated, from a caller or a damaged row.
            fault = PydanticCustomError("upgrade", "It is not a valid version {n}", {"n": step})
            raise ValidationError.from_exception_data(
                cls.__name__, [{"type": fault, "loc": (_VERSION,), "input": step}]
            ) from None

    @classmethod
    def _upgraded_field(cls, name: str, value: Any) -> Any:
        """A field that holds a message, or a tuple of them, is upgraded by that message's steps."""
        field = cls.model_fields.get(name)
        inner = _found_in(field.annotation, Message) if field else set()
        if len(inner) != 1:
            return value
        upgraded = inner.pop()._upgraded
        return [upgraded(each) for each in value] if isinstance(value, list) else upgraded(value)


def _build_values_in(annotation: object, holder: type | None = None) -> None:
    """Innermost first, or each message would work out the schemas of its parts again."""
    for kind in _found_in(annotation, Value):
        if kind is not holder and not kind.__pydantic_complete__:
            for field in kind.model_fields.values():
                _build_values_in(field.annotation, kind)
            kind.model_rebuild()


def _found_in(annotation: object, base: type[V]) -> set[type[V]]:
    if isinstance(annotation, type) and issubclass(annotation, base):
        return {annotation}
    return {kind for each in get_args(annotation) for kind in _found_in(each, base)}
