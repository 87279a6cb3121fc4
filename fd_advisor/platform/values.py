"""The base of every domain value, and the one decimal type behind money and rates."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    ConfigDict,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    StringConstraints,
)
from pydantic_core import CoreSchema, core_schema

_PLAIN_DECIMAL = r"^-?[0-9]{1,30}(\.[0-9]{1,40})?$"


class Value(BaseModel):
    """Frozen and strict. An instance is checked again wherever it is used, because
    `model_copy` and `model_construct` skip validation."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        strict=True,
        revalidate_instances="always",
        defer_build=True,
    )


@dataclass(frozen=True)
class ExactDecimal:
    """A Decimal in Python and a plain decimal string in JSON, and nothing else.

    pydantic's strict Decimal still takes JSON floats, losing digits, and may write `1E+5`.
    A Python string is refused too: "100" + "200" would look like money.
    """

    gt: Decimal | None = None
    ge: Decimal | None = None
    le: Decimal | None = None
    places: int | None = None

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        def bounded(strict: bool) -> CoreSchema:
            return core_schema.decimal_schema(
                gt=self.gt, ge=self.ge, le=self.le, decimal_places=self.places, strict=strict
            )

        text = core_schema.custom_error_schema(
            core_schema.str_schema(pattern=_PLAIN_DECIMAL, strict=True),
            custom_error_type="decimal_string",
            custom_error_message='Input should be a plain decimal in quotes, such as "7.25"',
        )
        return core_schema.json_or_python_schema(
            json_schema=core_schema.chain_schema([text, bounded(strict=False)]),
            python_schema=bounded(strict=True),
            serialization=core_schema.plain_serializer_function_ser_schema(
                "{:f}".format, when_used="json"
            ),
        )

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return {"type": "string", "pattern": _PLAIN_DECIMAL}


ZERO = Decimal(0)
HUNDRED = Decimal(100)
LARGEST_AMOUNT = Decimal(10) ** 11

Money = Annotated[Decimal, ExactDecimal()]
Percent = Annotated[Decimal, ExactDecimal()]
"""7.25 means 7.25%."""

# The bounded forms are for what comes from outside.
PositiveMoney = Annotated[Decimal, ExactDecimal(gt=ZERO, le=LARGEST_AMOUNT, places=2)]
NonNegativeMoney = Annotated[Decimal, ExactDecimal(ge=ZERO, le=LARGEST_AMOUNT, places=2)]
Rate = Annotated[Decimal, ExactDecimal(ge=ZERO, le=HUNDRED, places=4)]

IDENTIFIER_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"
Identifier = Annotated[str, StringConstraints(pattern=IDENTIFIER_PATTERN)]
Line = Annotated[str, StringConstraints(min_length=1, max_length=500, pattern=r"^[^\x00-\x1f]*$")]


def describe_errors(errors: Iterable[Mapping[str, Any]]) -> list[str]:
    """pydantic's errors as "field.path: reason", without the offending values."""
    return [
        ": ".join(filter(None, [".".join(map(str, error["loc"])), reason_of(error)]))
        for error in errors
    ]


def reason_of(error: Mapping[str, Any]) -> str:
    return str(error["msg"]).removeprefix("Value error, ")
