"""The SDK's standard settings, against a TLS front for the real server."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from fd_advisor.runtime.settings import BadSettings, Settings
from fd_advisor.runtime.temporal import connect, register_search_attributes
from tests.support.certificates import as_pem, certificate

API_KEY = "a-temporal-api-key"


class Front(grpc.GenericRpcHandler):
    """Like Temporal Cloud, it wants a certificate or a key, and closes the operator service."""

    def __init__(self, upstream):
        self._upstream = upstream
        self.callers = set()

    def service(self, call):
        def forward(request, context):
            names = context.auth_context().get("x509_common_name", [])
            caller = (dict(call.invocation_metadata).get("authorization"), *names)
            self.callers.add(caller)
            if not names and caller[0] != f"Bearer {API_KEY}":
                context.abort(grpc.StatusCode.UNAUTHENTICATED, "who are you?")
            if "OperatorService" in call.method:
                context.abort(grpc.StatusCode.PERMISSION_DENIED, "use the console")
            return self._upstream.unary_unary(call.method)(request)

        return grpc.unary_unary_rpc_method_handler(forward)


@pytest.fixture
def front(temporal, tmp_path, monkeypatch):
    authority = certificate("test authority")
    trusted = as_pem(*authority)[1]
    files = dict(zip(("key", "cert"), as_pem(*certificate("worker", authority)), strict=True))
    for name, content in (files | {"ca": trusted}).items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.setenv("TEMPORAL_TLS_SERVER_CA_CERT_PATH", str(tmp_path / "ca"))

    with grpc.insecure_channel(temporal.address, [("grpc.enable_http_proxy", 0)]) as upstream:
        front, own = Front(upstream), [as_pem(*certificate("front", authority))]
        server = grpc.server(ThreadPoolExecutor(2), [front])
        for name, mutual in (("tls", False), ("mutual_tls", True)):
            credentials = grpc.ssl_server_credentials(own, trusted, require_client_auth=mutual)
            setattr(front, name, f"127.0.0.1:{server.add_secure_port('127.0.0.1:0', credentials)}")
        server.start()
        yield front
        server.stop(None).wait()


@pytest.fixture
def use(background, monkeypatch):
    def use(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"TEMPORAL_{name}", str(value))
        client = background.run(connect(Settings()))
        background.run(register_search_attributes(client))
        return background.run(client.count_workflows("JobId = 'none'")).count

    return use


def test_an_api_key_goes_with_every_call(front, use):
    assert use(ADDRESS=front.tls, API_KEY=API_KEY) == 0
    assert front.callers == {(f"Bearer {API_KEY}",)}
    with pytest.raises(BadSettings, match="TEMPORAL_API_KEY") as refused:
        use(API_KEY="a-wrong-key")
    assert "a-wrong-key" not in str(refused.value)


def test_a_private_authority_is_trusted_as_every_other_client_trusts_it(
    front, use, monkeypatch, tmp_path
):
    monkeypatch.delenv("TEMPORAL_TLS_SERVER_CA_CERT_PATH")
    with pytest.raises(BadSettings, match="cannot be reached"):
        use(ADDRESS=front.tls, API_KEY=API_KEY)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca"))
    assert use() == 0


def test_a_client_certificate_is_presented(front, use, tmp_path):
    with pytest.raises(BadSettings, match="TEMPORAL_TLS_"):
        use(ADDRESS=front.mutual_tls)
    assert use(TLS_CLIENT_CERT_PATH=tmp_path / "cert", TLS_CLIENT_KEY_PATH=tmp_path / "key") == 0
    assert front.callers == {(None, b"worker")}


@pytest.mark.parametrize(
    ("variables", "reason"),
    [
        ({"NAMESPACE": "misspelt"}, "no namespace misspelt"),
        ({"TLS_CLIENT_CERT_PATH": "missing.pem"}, "missing.pem"),
        ({"TLS_CLIENT_CERT_DATA": "half of a pair"}, "TEMPORAL_TLS_"),
        ({"TLS_CLIENT_CERT_DATA": "both", "TLS_CLIENT_CERT_PATH": "both"}, "not valid"),
        ({"ADDRESS": "127.0.0.1:no port"}, "TEMPORAL_ADDRESS"),
    ],
)
def test_a_wrong_setting_is_named(temporal, use, variables, reason):
    with pytest.raises(BadSettings, match=reason):
        use(**{"ADDRESS": temporal.address} | variables)
