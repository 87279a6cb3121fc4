"""Who a chat may ask as."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, text

from fd_advisor.access.actors import OPERATOR, Actor
from fd_advisor.access.messages import Role
from fd_advisor.chats import wording
from fd_advisor.chats.codes import codes_in
from fd_advisor.chats.links import CODE_LIFE, MOST_WRONG_CODES, WRONG_CODES_COUNT_FOR
from fd_advisor.platform.errors import Forbidden, NotFound
from fd_advisor.platform.store import tables
from tests.support.chat_desk import APP

SOME_CODE = "LINK-BCDF-GHJK-LMNP"


@pytest.mark.parametrize(
    "typed",
    [
        SOME_CODE,
        "my code is link-bcdf-ghjk-lmnp.",
        "bcdf ghjk lmnp",
        "BCDFGHJKLMNP",
        "*BCDF–GHJK–LMNP*",
    ],
)
def test_a_code_is_found_however_it_is_typed(typed):
    assert codes_in(typed) == [SOME_CODE]


@pytest.mark.parametrize(
    "question",
    ["Can I link-up my FD?", "account 1234-5678-9012", "HDFC HSBC rates", "rhythms strengths"],
)
def test_a_question_is_not_a_code(question):
    assert codes_in(question) == []


def test_linking_and_unlinking_each_start_afresh(desk_on_each_database, chat):
    desk = desk_on_each_database
    desk.say(chat, "as a guest")
    assert desk.say(chat, desk.code()) == [wording.LINKED]
    [linked] = desk.linked()
    desk.say(chat, "as myself")
    assert desk.say(chat, "Unlink") == [wording.UNLINKED]
    desk.say(chat, "as a guest again")

    assert [job.customer_id for job in desk.jobs()] == [None, "C-1001", None]
    assert len({job.conversation_id for job in desk.jobs()}) == 3
    assert desk.linked() == []
    with desk.services.storage.database.reading() as connection:
        audited = desk.services.storage.audit.entries(connection, linked.id)
    assert [entry.step for entry in audited] == ["link_chat", "unlink_chat"]


def test_of_racing_chats_one_gets_the_code(desk_on_each_database, telegram):
    desk, code = desk_on_each_database, desk_on_each_database.code()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(desk.deliver, [telegram.text(telegram.new_chat(), code) for _ in range(4)]))
    assert len(desk.linked()) == 1


def test_a_code_ends_with_time_or_with_a_newer_one(desk, chat):
    older, newer = desk.code(), desk.code()
    assert desk.say(chat, older) == [wording.WRONG_CODE]
    desk.time.ahead = CODE_LIFE + timedelta(seconds=1)
    assert desk.say(chat, newer) == [wording.WRONG_CODE]


def test_guesses_are_limited(desk, chat):
    code = desk.code()
    for _ in range(MOST_WRONG_CODES):
        assert desk.say(chat, f"{SOME_CODE} {code}") == [wording.WRONG_CODE]
    assert desk.say(chat, code) == [wording.TOO_MANY_CODES]
    desk.time.ahead = WRONG_CODES_COUNT_FOR
    assert desk.say(chat, desk.code()) == [wording.LINKED]


def test_a_code_is_replayed_but_stored_nowhere(desk, chat):
    code = desk.code(key="once")
    assert desk.code(key="once") == code
    assert desk.say(chat, code[:-1]) == [wording.WRONG_CODE]
    with desk.services.storage.database.reading() as connection:
        while_live = everything_in(connection)
    assert desk.say(chat, f"Here is {code}. What do I hold?") == [wording.LINKED]
    with desk.services.storage.database.reading() as connection:
        assert code[:-1] not in while_live + everything_in(connection)
    assert desk.jobs() == []


def everything_in(connection):
    stored = (select(text("*")).select_from(table) for table in tables.metadata.sorted_tables)
    return "".join(str(tuple(row)) for each in stored for row in connection.execute(each))


def test_a_group_cannot_be_linked_and_spends_the_code(open_desk, provider):
    desk, group = open_desk(provider), provider.new_chat(group=True)
    typed, in_a_caption = desk.code("C-1001"), desk.code("C-1002")
    desk.deliver(provider.photo(group, caption=in_a_caption))
    assert desk.say(group, f"{SOME_CODE} or {typed}") == [
        wording.NOT_TEXT,
        *[wording.CODE_IN_GROUP] * 2,
    ]
    for code in (typed, in_a_caption):
        assert desk.say(provider.new_chat(), code) == [wording.WRONG_CODE]
    desk.say(group, "What do I hold?")
    assert [job.customer_id for job in desk.jobs()] == [None]


def test_a_linked_customer_is_a_guest_in_a_group(open_desk, whatsapp):
    desk, group = open_desk(whatsapp), whatsapp.new_chat(group=True)
    member = whatsapp.message(group, "text")["from"]
    assert desk.say(member, desk.code()) == [wording.LINKED]
    desk.say(group, "What do I hold?")
    assert [job.customer_id for job in desk.jobs()] == [None]


def test_an_answer_is_withheld_once_the_chat_is_unlinked(desk, telegram, chat):
    desk.say(chat, desk.code())
    desk.say(chat, "What do I hold?")
    desk.fail(desk.jobs()[0])
    desk.services.chat_links.unlink(APP, "C-1001", desk.linked()[0].id)
    desk.send_replies()
    assert telegram.shown[chat] == [wording.LINKED, wording.UNLINKED]
    assert [reply.job_id for reply in desk.replies(state="withheld")] == [desk.jobs()[0].id]


def test_nobody_reaches_another_customers_links(desk, chat):
    desk.say(chat, desk.code())
    links, chat_id = desk.services.chat_links, desk.linked()[0].id
    other = Actor("someone", frozenset({Role.CUSTOMER}), "C-1002")
    assert links.issue_code(other, "C-1002").customer_id == "C-1002"
    for refused in (
        lambda: links.issue_code(other, "C-1001"),
        lambda: links.issue_code(OPERATOR, "C-1001"),
        lambda: links.linked(other, "C-1001"),
        lambda: links.unlink(other, "C-1001", chat_id),
    ):
        with pytest.raises(Forbidden):
            refused()
    with pytest.raises(NotFound):
        links.unlink(other, "C-1002", chat_id)
    assert len(desk.linked()) == 1
