"""No message changes without a new version and an upgrade."""

from decimal import Decimal
from typing import Literal

import pytest
from pydantic import Field, create_model

from fd_advisor.platform.message import Message, version
from fd_advisor.platform.values import Money, Value
from fd_advisor.runtime.message_registry import known_messages
from scripts.fixtures.messages import incompatibilities, snapshot_of, unrecorded
from scripts.fixtures.shelf import Shelves


def test_every_recorded_message_can_still_be_read():
    for name, snapshot in Shelves().messages.load().items():
        assert list(incompatibilities(snapshot, known_messages())) == [], name


def test_every_message_is_recorded_at_its_version():
    snapshots = list(Shelves().messages.load().values())
    assert unrecorded(snapshots, known_messages()) == [], "Run `make fixtures`."


def release(at=1, steps=(), leg=None, leg_class="Leg", doc=None, **changed):
    """A release whose one message is an Order. A field that is changed to None is removed."""
    inner = create_model(leg_class, __base__=Value, **{"amount": (Money, ...)} | (leg or {}))
    fields = {
        "schema_version": (int, version(at)),
        "title": (str, ...),
        "channel": (Literal["app", "branch"], "app"),
        "legs": (tuple[inner, ...] | None, None),
    }
    kept = {name: field for name, field in (fields | changed).items() if field}
    order = create_model("Order", __base__=Message, __doc__=doc, **kept)
    order.upgrades = dict.fromkeys(steps, dict)
    return {"Order": order}


def faults(new, old=None):
    return list(incompatibilities(snapshot_of(old or release()), new))


@pytest.mark.parametrize(
    ("change", "place"),
    [
        pytest.param({"note": (str, "")}, "Order.note", id="added, with a default"),
        pytest.param({"channel": None}, "Order.channel", id="removed"),
        pytest.param({"title": None, "heading": (str, ...)}, "Order.heading", id="renamed"),
        pytest.param({"title": (int, ...)}, "Order.title", id="retyped, and named like prose"),
        pytest.param({"title": (str, Field(max_length=9))}, "Order.title", id="narrowed"),
        pytest.param({"channel": (Literal["app", "branch", "fax"], "app")}, "Order.channel"),
        pytest.param({"channel": (Literal["app", "branch"], "branch")}, "Order.channel"),
        pytest.param({"leg": {"amount": (Decimal, ...)}}, "Order.legs.amount", id="inner type"),
        pytest.param({"leg": {"rate": (int, 0)}}, "Order.legs.rate", id="inner field"),
    ],
)
def test_any_change_needs_a_version_and_an_upgrade(change, place):
    assert faults(release(**change)) == [
        f"{place} has changed. Order needs version 2 and an upgrade."
    ]
    assert faults(release(2, **change)) == ["Order has no upgrade from version 1."]
    assert faults(release(2, [1], **change)) == []


def test_every_step_is_needed_and_no_version_goes_back():
    assert faults(release(3, [2])) == ["Order has no upgrade from version 1."]
    assert faults(release(), old=release(2, [1])) == ["Order has gone back from version 2 to 1."]


def test_a_message_keeps_its_name():
    (fault,) = faults({"Purchase": release()["Order"]})
    assert fault.startswith("Order is gone")


@pytest.mark.parametrize(
    "change",
    [
        {"doc": "What a customer asks for."},
        {"title": (str, Field(title="Heading", description="Shown first.", examples=["Renew"]))},
        {"leg_class": "Part"},
        {"channel": (Literal["branch", "app"], "app")},
    ],
)
def test_prose_and_inner_class_names_are_free(change):
    assert faults(release(**change)) == []


def test_a_new_version_must_be_recorded():
    assert unrecorded([snapshot_of(release())], release(2, [1])) == ["Order"]
