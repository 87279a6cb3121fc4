"""The connection to Temporal."""

import logging
from datetime import timedelta
from functools import cache

import structlog
from temporalio.api.enums.v1 import IndexedValueType
from temporalio.api.operatorservice.v1 import (
    AddSearchAttributesRequest,
    ListSearchAttributesRequest,
)
from temporalio.client import Client
from temporalio.envconfig import ClientConfig, ClientConnectConfig
from temporalio.runtime import (
    LogForwardingConfig,
    LoggingConfig,
    Runtime,
    TelemetryConfig,
)
from temporalio.service import RPCError, RPCStatusCode

from fd_advisor.runtime.codec import data_converter
from fd_advisor.runtime.settings import BadSettings, Settings
from workflows.search import SEARCH_ATTRIBUTES

_RPC_TIMEOUT = timedelta(seconds=30)

log = structlog.get_logger()


async def connect(settings: Settings, address: str | None = None, *, lazy: bool = False) -> Client:
    """With no address, by the SDK's standard settings, such as TEMPORAL_ADDRESS.

    The API connects lazily, because it must accept jobs while Temporal is down.
    """
    config = _standard_settings() if address is None else {}
    config.setdefault("target_host", address or "localhost:7233")
    converter = data_converter(settings.cipher)
    try:
        return await Client.connect(
            **config, data_converter=converter, lazy=lazy, runtime=_runtime()
        )
    except (RuntimeError, ValueError) as error:
        secured = ", TEMPORAL_API_KEY and the TEMPORAL_TLS_ settings" if config.get("tls") else ""
        raise BadSettings(
            f"Temporal cannot be reached at {config['target_host']}. "
            f"Check TEMPORAL_ADDRESS{secured}."
        ) from error


def _standard_settings() -> ClientConnectConfig:
    try:
        return ClientConfig.load_client_connect_config()
    except OSError as error:
        raise BadSettings(
            f"{error.filename}, which a TEMPORAL_ setting names, cannot be read: {error.strerror}."
        ) from None
    except (RuntimeError, ValueError):  # Its text may quote the file's API key.
        raise BadSettings(
            "The TEMPORAL_ settings, or the profile in TEMPORAL_CONFIG_FILE, are not valid."
        ) from None


@cache
def _runtime() -> Runtime:
    """Left alone, the SDK's Rust core prints a log of its own, with each failure's text."""
    into_our_log = LogForwardingConfig(
        logging.getLogger("temporalio.core"),
        append_target_to_name=False,
        prepend_target_on_message=False,
        append_log_fields_to_message=False,
    )
    logs = LoggingConfig(LoggingConfig.default.filter, into_our_log)
    return Runtime(telemetry=TelemetryConfig(logging=logs))


async def register_search_attributes(client: Client) -> bool:
    """Adds those that are missing, since no workflow can set one. False if that is not allowed."""
    operator = client.operator_service
    try:
        known = await operator.list_search_attributes(
            ListSearchAttributesRequest(namespace=client.namespace), timeout=_RPC_TIMEOUT
        )
        missing = {
            key.name: IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD
            for key in SEARCH_ATTRIBUTES
            if key.name not in known.custom_attributes
        }
        if missing:
            await operator.add_search_attributes(
                AddSearchAttributesRequest(namespace=client.namespace, search_attributes=missing),
                timeout=_RPC_TIMEOUT,
            )
    except RPCError as error:
        # Temporal Cloud allows this only from its own console.
        if error.status is RPCStatusCode.PERMISSION_DENIED:
            log.warning(
                "register_these_keyword_attributes", names=[k.name for k in SEARCH_ATTRIBUTES]
            )
            return False
        if error.status is RPCStatusCode.NOT_FOUND:
            raise BadSettings(
                f"Temporal has no namespace {client.namespace}. Check TEMPORAL_NAMESPACE."
            ) from error
        if error.status is not RPCStatusCode.ALREADY_EXISTS:
            raise BadSettings(f"Temporal refused the search attributes: {error.message}") from error
    return True


def quoted(text: str) -> str:
    """As a string in a Temporal query."""
    return "'{}'".format(text.replace("\\", "\\\\").replace("'", "\\'"))
