"""Encrypts Temporal's payloads with AES-GCM. Each names its key, so keys can be rotated."""

import binascii
import os
import re
from base64 import b64decode
from collections.abc import Mapping
from typing import Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from temporalio.api.common.v1 import Payload

_ENCRYPTED = b"binary/encrypted"
_KEY_ID = "encryption-key-id"
_KEY_BYTES, _NONCE_BYTES = 32, 12
_LISTED_KEY = re.compile(r"([A-Za-z0-9_.-]{1,40}):(\S+)")


class UnreadablePayload(Exception):
    """Never final: the work waits for a process that has the right key."""


class Cipher:
    def __init__(self, keys: Mapping[str, bytes]) -> None:
        """The first key encrypts. With none, payloads stay readable."""
        self._keys = {key_id.encode(): AESGCM(key) for key_id, key in keys.items()}
        self._current = next(iter(self._keys), None)

    @classmethod
    def from_setting(cls, listed: str | None) -> Self:
        """Its errors never repeat a key."""
        keys: dict[str, bytes] = {}
        for entry in [] if listed in (None, "none") else str(listed).split(","):
            if not (match := _LISTED_KEY.fullmatch(entry.strip())):
                raise ValueError("it must be ID:KEY pairs with commas between, or none")
            if match[1] in keys:
                raise ValueError(f"the id {match[1]} is there twice")
            keys[match[1]] = _decoded(match[1], match[2])
        return cls(keys)

    @property
    def is_on(self) -> bool:
        return self._current is not None

    def encrypt(self, payload: Payload) -> Payload:
        if self._current is None:
            return payload
        nonce = os.urandom(_NONCE_BYTES)
        sealed = self._keys[self._current].encrypt(nonce, payload.SerializeToString(), None)
        return Payload(
            metadata={"encoding": _ENCRYPTED, _KEY_ID: self._current}, data=nonce + sealed
        )

    def decrypt(self, payload: Payload) -> Payload:
        """A plain payload passes, such as one from before encryption was switched on."""
        if payload.metadata.get("encoding") != _ENCRYPTED:
            return payload
        key_id = payload.metadata.get(_KEY_ID, b"")
        name = key_id.decode(errors="replace")
        if key_id not in self._keys:
            raise UnreadablePayload(f"The payload key {name} is not in FD_ADVISOR_PAYLOAD_KEYS.")
        nonce, sealed = payload.data[:_NONCE_BYTES], payload.data[_NONCE_BYTES:]
        try:
            return Payload.FromString(self._keys[key_id].decrypt(nonce, sealed, None))
        except (InvalidTag, ValueError):
            raise UnreadablePayload(f"The payload key {name} does not open a payload.") from None


def _decoded(key_id: str, text: str) -> bytes:
    try:
        key = b64decode(text, validate=True)
    except (binascii.Error, ValueError):
        key = b""
    if len(key) != _KEY_BYTES:
        raise ValueError(
            f"the key {key_id} must be {_KEY_BYTES} bytes in base64, "
            f"as from `openssl rand -base64 {_KEY_BYTES}`"
        )
    return key
