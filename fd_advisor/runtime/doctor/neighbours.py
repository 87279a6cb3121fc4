"""The other systems. Each is asked something that costs nothing and changes nothing."""

import warnings
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from fd_advisor.access.oidc import Issuer, IssuerUnavailable
from fd_advisor.access.oidc_login import CHECK_THE_CLIENT, CodeFlow
from fd_advisor.deposits.customer import Deposit
from fd_advisor.instructions.core.http import HttpCore
from fd_advisor.instructions.core.port import NoAnswer
from fd_advisor.platform.certificates import certificate_problem
from fd_advisor.runtime.console import ConsoleSettings
from fd_advisor.runtime.doctor.check import Check, failed, fault, skipped, warning
from fd_advisor.runtime.settings import BadSettings, Settings, from_environment
from fd_advisor.runtime.target import Target

_TIMEOUT_SECONDS = 5


def check_qdrant(settings: Settings) -> Check:
    if settings.qdrant_url is None:
        return Check("qdrant", "off", "Each process keeps the policy index in memory.")
    from qdrant_client.common.client_exceptions import QdrantException
    from qdrant_client.http.exceptions import ApiException, UnexpectedResponse

    from fd_advisor.catalog.policy_index.store import server_client

    # On a private network, as in Compose, that is no fault.
    warnings.filterwarnings("ignore", "Api key is used with an insecure connection", UserWarning)
    key = settings.qdrant_api_key.get_secret_value() if settings.qdrant_api_key else None
    try:
        with closing(server_client(settings.qdrant_url, key, _TIMEOUT_SECONDS)) as client:
            return Check(
                "qdrant", "ok", f"{len(client.get_collections().collections)} collection(s)."
            )
    except UnexpectedResponse as error:
        found = f"It answered {error.status_code}."
    except (ApiException, QdrantException, AssertionError, ValueError, httpx.InvalidURL) as error:
        found = certificate_problem(error) or "It did not answer."
    return fault("qdrant", found, "Check FD_ADVISOR_QDRANT_URL and FD_ADVISOR_QDRANT_API_KEY.")


def check_embedding_model(settings: Settings) -> Check:
    from fd_advisor.catalog.policy_index.embedder import Embedder

    name, model, cache = "embedding_model", settings.embedding_model, settings.cache_dir / "models"
    try:
        with TemporaryDirectory() as empty:
            folder = cache if cache.is_dir() else Path(empty)
            Embedder(model, folder, may_download=False).questions(["interest"])
    except Exception as error:  # The hub, ONNX and the disk each fail in their own way.
        if "not supported" in str(error):
            return fault(name, f"fastembed has no {model}.", "Check FD_ADVISOR_EMBEDDING_MODEL.")
        return warning(
            name,
            f"{model} cannot be loaded from {cache}, so policy search is by keyword only.",
            "Start a worker where it can download the model, or copy that folder from one.",
        )
    return Check(name, "ok", f"{model} loads.")


def check_model_api(target: Target) -> Check:
    name, settings = "model_api", target.settings
    if not target.uses_model or settings.anthropic_api_key is None:
        return Check(name, "off", "Nothing is sent to a model.")
    import anthropic

    key, url = settings.anthropic_api_key.get_secret_value(), settings.anthropic_base_url
    models = {"FAST": settings.fast_model, "STRONG": settings.strong_model}
    try:
        with anthropic.Anthropic(
            api_key=key, base_url=url, timeout=_TIMEOUT_SECONDS, max_retries=0
        ) as client:
            for which, model in models.items():
                try:
                    client.models.retrieve(model)
                except anthropic.NotFoundError:
                    return fault(name, f"It has no {model}.", f"Check FD_ADVISOR_{which}_MODEL.")
    except anthropic.APIStatusError as error:
        found = f"It answered {error.status_code}."
    except Exception as error:  # The SDK lets a malformed address or key through as other errors.
        found = certificate_problem(error) or "It did not answer."
    else:
        return Check(name, "ok", f"It offers {' and '.join(models.values())}.")
    return fault(name, found, "Check ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL.")


def check_core(target: Target, deposit: Deposit | None) -> Check:
    settings = target.settings
    if settings.booking != "http":
        booking = settings.booking or ("ledger" if target.embedded else "not set")
        return Check("core", "off", f"Booking is {booking}, so no core is called.")
    if settings.core_url is None or deposit is None:
        return skipped("its address, and an active deposit to ask about", "core")[0]
    token = settings.core_token.get_secret_value() if settings.core_token else None
    try:
        with closing(HttpCore(settings.core_url, token, settings.core_timeout_seconds)) as core:
            core.read(deposit)
    except UnicodeError:
        return fault("core", "The token is not ASCII.", "Check FD_ADVISOR_CORE_TOKEN.")
    except NoAnswer as error:
        found = certificate_problem(error) or str(error)
        return fault("core", found, "Check FD_ADVISOR_CORE_URL and FD_ADVISOR_CORE_TOKEN.")
    return Check("core", "ok", "It described a deposit, by the contract.")


def check_issuer(settings: Settings) -> Check:
    name = "oidc_issuer"
    if settings.oidc_issuer is None:
        return Check(name, "off", "Only API keys are accepted.")
    issuer = Issuer(settings.oidc_issuer)
    try:
        issuer.configuration()
    except IssuerUnavailable:
        mend = "FD_ADVISOR_OIDC_ISSUER must equal the issuer in its discovery document exactly."
        return fault(name, f"Its signing keys could not be read. {issuer.problem}", mend)
    return _console_client(name, issuer) or Check(name, "ok", "Its signing keys were read.")


def _console_client(name: str, issuer: Issuer) -> Check | None:
    """A fault, if the issuer would refuse the console's single sign-on."""
    try:
        console = from_environment(ConsoleSettings)
    except BadSettings:  # The check of the settings names it.
        return None
    if console.client_id is None:
        return None
    secret = console.client_secret.get_secret_value() if console.client_secret else None
    flow = CodeFlow(issuer, console.client_id, secret, console.scopes)
    try:
        if flow.accepts_client(f"{console.url or 'http://localhost'}/sign-in/callback"):
            return None
    except IssuerUnavailable as error:
        return failed(name, error)
    return fault(name, "It refused the console's client id or secret.", CHECK_THE_CLIENT)
