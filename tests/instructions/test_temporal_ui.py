"""An approver at the Temporal UI, in a real browser."""

import re

from playwright.sync_api import expect

from tests.support.browser import DESKTOP, chromium
from tests.support.waiting import PATIENCE, eventually


def send_decide(page, text):
    page.get_by_role("button", name="More Actions").click()
    page.get_by_role("menuitem", name="Send a Signal").click()
    form = page.get_by_role("dialog", name="Send a Signal")
    form.get_by_test_id("signal-select-button").click()
    form.get_by_role("option", name=re.compile("^decide")).click()
    editor = form.locator(".cm-content")
    editor.fill(text)
    editor.blur()  # It then lays the JSON out, which moves the button.
    form.get_by_role("button", name="Submit").click()
    expect(form).to_be_hidden()


def test_a_renewal_is_read_and_approved_in_the_temporal_ui(shared, cli, monkeypatch):
    bank, renewal = shared.bank, shared.renew(shared.new_customer())
    monkeypatch.setenv("FD_ADVISOR_URL", bank.url)
    monkeypatch.setenv("FD_ADVISOR_API_KEY", shared.approver.headers["Authorization"].split()[1])
    signed = cli("approvals", "sign", renewal["id"], "--terms-hash", renewal["terms_hash"]).out
    (run,) = eventually(
        lambda: bank.workflows(f"RenewalId='{renewal['id']}' AND Phase='awaiting_approval'")
    )
    ui = bank.temporal.ui_url
    workflow = f"{ui}/namespaces/default/workflows/{run.id}/{run.run_id}"

    with chromium() as browser, browser.new_page(viewport=DESKTOP) as page:
        page.set_default_timeout(1000 * PATIENCE)
        page.route(lambda url: not url.startswith(f"{ui}/"), lambda route: route.abort())
        page.goto(f"{workflow}/query")
        expect(page.get_by_label("Query Type").first).to_have_value("status")
        page.get_by_role("button", name="Run Query").click()
        expect(page.get_by_text('"awaiting_approval"')).to_be_visible()

        send_decide(page, '{"decision": "maybe"}')
        handle = bank.workflow(run.id)
        eventually(lambda: bank.background.run(handle.query("status"))["last_signal_refused_as"])
        page.goto(f"{workflow}/user-metadata")
        details = page.locator("iframe").last.content_frame
        expect(details.get_by_text("malformed_signal: decision")).to_be_visible()

        send_decide(page, signed)
        (decision,) = shared.reaches(renewal, "booked")["decisions"]
    assert (decision["approver"], decision["identity_verified"]) == ("First Approver", True)
