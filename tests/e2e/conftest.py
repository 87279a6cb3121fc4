"""Each test runs as `up` does, and again on PostgreSQL with two APIs and two workers."""

from contextlib import ExitStack

import pytest

from tests.support.deployment import Deployment


@pytest.fixture(scope="module", params=["SQLite", "PostgreSQL in pairs"])
def new_deployment(request, background, temporal, databases):
    def make(**settings):
        is_single = request.param == "SQLite"
        url, copies = (databases.sqlite(), 1) if is_single else (databases.postgresql(), 2)
        return Deployment(background, temporal, url, copies=copies, **settings)

    return make


@pytest.fixture
def own_bank(new_deployment):
    """Makes a demo bank for this test alone, with nothing started yet."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(new_deployment(**settings)).with_demo_bank()


@pytest.fixture(scope="module")
def demo(new_deployment):
    with new_deployment() as bank:
        yield bank.with_demo_bank().start()
