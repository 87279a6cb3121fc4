"""Each test runs as `up` does, and again on PostgreSQL with two APIs and two workers."""

from contextlib import ExitStack

import pytest

from fd_advisor.adapters.store.database import sqlite_url
from tests.support.deployment import Deployment


@pytest.fixture(scope="module", params=["SQLite", "PostgreSQL in pairs"])
def new_deployment(request, background, temporal, tmp_path_factory):
    def make(**settings):
        if request.param == "SQLite":
            url, copies = sqlite_url(tmp_path_factory.mktemp("bank") / "record.db"), 1
        else:
            url, copies = request.getfixturevalue("postgres").new_database(), 2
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
