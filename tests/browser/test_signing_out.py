from playwright.sync_api import expect

from tests.support.browser import start_table, wait_online


def test_signing_out_asks_about_unsent_writing_and_then_leaves_none(server, visitor):
    page = visitor()
    start_table(page, server.url)
    table, message = page.url, page.get_by_label("Message", exact=True)
    page.goto(server.url + "/account/")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("a long walk after midnight")
    page.get_by_role("button", name="Add the account").click()
    page.get_by_role("link", name="Account").wait_for()
    page.goto(table)
    wait_online(page)
    message.fill("/w Ann: it was me")

    page.goto(server.url + "/account/")
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("button", name="Sign out").click()
    page.goto(table)
    expect(message).to_have_value("/w Ann: it was me")

    page.goto(server.url + "/account/")
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0
