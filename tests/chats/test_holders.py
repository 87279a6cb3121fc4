"""A number that passes to another person takes no link, memory or answer with it."""

from datetime import timedelta

import pytest

from fd_advisor.chats import wording

A_WHILE = timedelta(minutes=20)


@pytest.fixture
def desk(whatsapp_desk):
    return whatsapp_desk


def link(desk, chat, customer_id="C-1001"):
    assert desk.say(chat, desk.code(customer_id)) == [wording.LINKED]


def test_a_message_under_another_identity_is_a_guests(open_desk, database_url, whatsapp, number):
    whatsapp.checks_identities = True
    desk = open_desk(whatsapp, database_url)
    link(desk, number)
    desk.say(number, "What do I hold?")
    whatsapp.pass_on(number)
    said = desk.say(number, "What do I hold?")
    assert [job.customer_id for job in desk.jobs()] == ["C-1001", None]
    assert (said, desk.linked()) == ([wording.LINK_ENDED], [])
    link(desk, number, "C-1002")


def test_a_guests_conversation_and_answer_do_not_pass_on_either(desk, whatsapp, number):
    desk.say(number, "My income is 40 lakh")
    whatsapp.pass_on(number)
    desk.say(number, "And for 2 years?")
    first, second = desk.jobs()
    assert first.conversation_id != second.conversation_id
    desk.fail(first)
    desk.fail(second)
    desk.send_replies()
    assert [each.state for each in desk.replies()] == ["withheld", "sent"]


def test_a_guest_whose_answer_a_change_withholds_is_told(desk, whatsapp, number):
    desk.say(number, "5 lakh for 2 years")
    desk.deliver(whatsapp.system(number, type="customer_identity_changed"))
    desk.fail(desk.jobs()[0])
    desk.send_replies()
    assert whatsapp.shown[number] == [wording.LINK_ENDED]


def test_an_answer_is_not_shown_to_a_holder_who_has_not_yet_written(desk, whatsapp, number):
    link(desk, number)
    desk.say(number, "What do I hold?")
    whatsapp.pass_on(number)
    desk.fail(desk.jobs()[0])
    desk.send_replies()
    assert whatsapp.shown[number] == [wording.LINKED]

    mismatch = whatsapp.failed(number, whatsapp.sent_ids[number][-1], 137000)
    assert desk.after(number, mismatch) == [wording.LINK_ENDED]
    assert desk.linked() == []
    link(desk, number)
    assert (desk.after(number, mismatch), len(desk.linked())) == ([], 1)


@pytest.mark.parametrize(
    ("linked", "sender", "change", "told"),
    [
        ("9101", "9101", {"type": "user_changed_number", "wa_id": "9102"}, "9102"),
        (
            "IN.1",
            "9103",
            {"type": "user_changed_number", "user_id": "IN.2", "previous_user_id": "IN.1"},
            "IN.2",
        ),
        (
            "IN.3",
            None,
            {"type": "user_changed_user_id", "user_id": "IN.4", "previous_user_id": "IN.3"},
            "IN.4",
        ),
        ("9104", "9104", {"type": "customer_identity_changed", "customer": "9104"}, "9104"),
        pytest.param(
            *("9106", "9105", {"type": "user_changed_number", "wa_id": "9106"}, "9106"),
            id="someone moves to a linked number",
        ),
    ],
)
def test_a_system_message_ends_the_link(desk, whatsapp, linked, sender, change, told):
    link(desk, linked)
    said = desk.after(told, whatsapp.system(sender, **change))
    assert desk.linked() == []
    assert said == [wording.LINK_ENDED]


def test_a_change_that_is_told_late_ends_only_a_link_from_before_it(desk, whatsapp, number):
    link(desk, number)
    desk.deliver(whatsapp.system(number, ago=A_WHILE, type="customer_identity_changed"))
    assert len(desk.linked()) == 1
    desk.time.ahead = 2 * A_WHILE
    desk.say(number, "help")
    desk.deliver(whatsapp.system(number, ago=A_WHILE, type="customer_identity_changed"))
    assert desk.linked() == []


def test_a_code_from_before_a_change_links_nothing(desk, whatsapp, number):
    delayed = whatsapp.text(number, desk.code(), ago=timedelta(minutes=1))
    desk.deliver(whatsapp.system(number, type="user_changed_number", wa_id=whatsapp.new_chat()))
    desk.deliver(delayed)
    assert desk.linked() == []


def test_the_last_holders_late_message_leaves_the_new_ones_link(desk, whatsapp, number):
    delayed = whatsapp.text(number, "My income is 40 lakh", ago=A_WHILE)
    whatsapp.pass_on(number)
    link(desk, number)
    desk.deliver(delayed)
    assert (desk.jobs(), len(desk.linked())) == ([], 1)


def test_the_identity_check_is_switched_on_and_a_link_from_before_it_ends(desk, whatsapp, number):
    whatsapp.checks_identities = False
    link(desk, number)
    assert whatsapp.checks_identities
    assert desk.say(number, "help") == [wording.LINK_ENDED, wording.HELP]


@pytest.mark.parametrize(("days", "stays"), [(29, True), (31, False)])
def test_with_no_identity_a_link_ends_after_a_long_silence(open_desk, telegram, chat, days, stays):
    desk = open_desk(telegram)
    link(desk, chat)
    desk.time.ahead = timedelta(days)
    desk.say(chat, "What do I hold?")
    assert [job.customer_id for job in desk.jobs()] == ["C-1001" if stays else None]


def test_the_same_identity_keeps_its_link_through_any_silence(desk, number):
    link(desk, number)
    desk.time.ahead = timedelta(days=400)
    desk.say(number, "What do I hold?")
    assert [job.customer_id for job in desk.jobs()] == ["C-1001"]
