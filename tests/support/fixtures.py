"""Real servers, started once for the whole run."""

from contextlib import ExitStack, closing
from functools import cache

import pytest

from fd_advisor.cli.stack.dev_server import DevServer
from fd_advisor.cli.stack.temporal_cli import find_temporal_cli
from fd_advisor.runtime.settings import load_settings
from fd_advisor.runtime.wiring import open_services
from tests.support.background import Background
from tests.support.databases import Databases
from tests.support.deployment import Deployment, load_demo_bank, settings_for
from tests.support.postgres import Postgres


@pytest.fixture(scope="session")
def background():
    return Background()


@pytest.fixture(scope="session")
def temporal_cli():
    return find_temporal_cli(load_settings())


@pytest.fixture(scope="session")
def temporal(background, temporal_cli, tmp_path_factory):
    server = DevServer(temporal_cli, tmp_path_factory.mktemp("temporal"))
    background.run(server.ready())
    yield server
    server.stop()


@pytest.fixture(scope="session")
def started_postgres():
    """Starts it at the first call."""
    with ExitStack() as stack:
        yield cache(lambda: stack.enter_context(closing(Postgres())))


@pytest.fixture(scope="session")
def postgres(started_postgres):
    return started_postgres()


@pytest.fixture(scope="session")
def databases(started_postgres, tmp_path_factory):
    return Databases(lambda: tmp_path_factory.mktemp("record"), started_postgres)


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, databases):
    return getattr(databases, request.param)()


@pytest.fixture
def empty_services(database_url):
    """On each kind of database, with no Temporal."""
    with open_services(settings_for(database_url)) as services:
        yield services


@pytest.fixture
def services(empty_services):
    load_demo_bank(empty_services)
    return empty_services


@pytest.fixture
def deploy(background, temporal, databases):
    """Makes a deployment of the demo bank, with nothing started yet. A test's deployments share
    one database, unless they name another."""
    shared_url = cache(databases.sqlite)
    with ExitStack() as stack:

        def make(database_url=None, *, on=temporal, demo=True, **settings):
            url = database_url or shared_url()
            deployment = stack.enter_context(Deployment(background, on, url, **settings))
            return deployment.with_demo_bank() if demo else deployment

        yield make


@pytest.fixture(scope="module")
def demo(background, temporal, databases):
    """A running demo bank, shared by a module's tests, which must not publish to it."""
    url = databases.sqlite()
    with Deployment(background, temporal, url) as deployment:
        yield deployment.with_demo_bank().start()


@pytest.fixture(scope="module")
def app(demo):
    return demo.api()
