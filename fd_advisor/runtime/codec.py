"""How messages cross Temporal: labelled with their version, upgraded, held or encrypted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from temporalio.api.common.v1 import Payload
from temporalio.common import RawValue
from temporalio.contrib.pydantic import PydanticJSONPlainPayloadConverter
from temporalio.converter import (
    CompositePayloadConverter,
    DataConverter,
    DefaultFailureConverterWithEncodedAttributes,
    DefaultPayloadConverter,
    JSONPlainPayloadConverter,
    PayloadCodec,
)

from fd_advisor.platform import metrics
from fd_advisor.platform.errors import NewerMessage
from fd_advisor.platform.message import Message
from fd_advisor.runtime.cipher import Cipher, UnreadablePayload
from fd_advisor.runtime.message_registry import known_messages

_NAME, _VERSION = "message", "schema-version"


def data_converter(
    cipher: Cipher, known: Mapping[str, type[Message]] | None = None
) -> DataConverter:
    """`known` is by default every message of this release."""
    versions = {name: kind.current_version() for name, kind in (known or known_messages()).items()}
    plain = DataConverter(payload_converter_class=_Payloads, payload_codec=_Codec(cipher, versions))
    if not cipher.is_on:
        return plain
    return replace(plain, failure_converter_class=DefaultFailureConverterWithEncodedAttributes)


def label_of(payload: Payload) -> tuple[str, int] | None:
    """The name and version of the message in a decrypted payload, if it holds one."""
    name, written = payload.metadata.get(_NAME), payload.metadata.get(_VERSION, b"")
    return (name.decode(errors="replace"), int(written)) if name and written.isdigit() else None


class _Messages(PydanticJSONPlainPayloadConverter):
    def to_payload(self, value: Any) -> Payload | None:
        payload = super().to_payload(value)
        if payload and isinstance(value, Message):
            payload.metadata[_NAME] = value.stored_name().encode()
            payload.metadata[_VERSION] = str(value.schema_version).encode()
        return payload

    def from_payload(self, payload: Payload, type_hint: type | None = None) -> Any:
        if isinstance(type_hint, type) and issubclass(type_hint, Message):
            return type_hint.model_validate_json(payload.data)
        return super().from_payload(payload, type_hint)


# One for all workflows, since it caches its type adapters.
_MESSAGES = _Messages()


class _Payloads(CompositePayloadConverter):
    def __init__(self) -> None:
        usual = DefaultPayloadConverter.default_encoding_payload_converters
        super().__init__(
            *(_MESSAGES if isinstance(each, JSONPlainPayloadConverter) else each for each in usual)
        )

    def from_payloads(
        self, payloads: Sequence[Payload], type_hints: list[type] | None = None
    ) -> list[Any]:
        if type_hints is not None:
            return super().from_payloads(payloads, type_hints)
        return [self._decoded_or_raw(each) for each in payloads]

    def _decoded_or_raw(self, payload: Payload) -> Any:
        """An untyped signal handler gets even what cannot be decoded, which the SDK would drop."""
        try:
            return super().from_payloads([payload])[0]
        except Exception:  # Each encoding fails in its own way.
            return RawValue(payload)


class _Codec(PayloadCodec):
    """An error here makes Temporal try again later. One in a converter would drop a signal."""

    def __init__(self, cipher: Cipher, versions: Mapping[str, int]) -> None:
        self._cipher = cipher
        self._versions = versions

    async def encode(self, payloads: Sequence[Payload]) -> list[Payload]:
        return [self._cipher.encrypt(each) for each in payloads]

    async def decode(self, payloads: Sequence[Payload]) -> list[Payload]:
        try:
            return [self._unless_newer(self._cipher.decrypt(each)) for each in payloads]
        except (NewerMessage, UnreadablePayload) as error:
            metrics.count_held(error)
            raise

    def _unless_newer(self, payload: Payload) -> Payload:
        if label := label_of(payload):
            name, written = label
            if written > self._versions.get(name, 0):
                raise NewerMessage(name, written)
        return payload
