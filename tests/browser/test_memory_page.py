import pytest
from playwright.sync_api import expect

from tools.browser import settle

STORY = "Olu went to the barn. Olu took the spade. Olu travelled to the field."


@pytest.fixture
def page(visit):
    page = visit("memory")
    page.get_by_label("Story").fill(STORY)
    page.get_by_label("Question").fill("where is olu")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_have_text("field")
    settle(page)
    return page


def test_hops_are_revealed_one_at_a_time_without_the_server(page):
    sent = len(page.sent)
    page.get_by_label("Step", exact=True).fill("0")
    expect(page.locator(".weight:not(.later)")).to_have_count(0)
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".weight:not(.later)")).to_have_count(3)
    expect(page.locator(".guess:visible")).to_have_count(1)
    expect(page.locator(".panel")).to_contain_text("Hop 1: q ← q + o")
    expect(page.locator(".answer")).to_have_text("…")
    assert len(page.sent) == sent


def test_switching_off_moving_and_editing(page):
    page.get_by_label("Use sentence 3").click()
    expect(page.locator(".answer")).to_have_text(["field", "barn"])
    page.get_by_role("button", name="Undo edits").click()
    expect(page.locator(".answer")).to_have_count(1)

    page.get_by_label("Move sentence 1 down").click()
    expect(page.locator(".answer")).to_have_text(["field", "field"])
    page.get_by_label("Move sentence 2 down").click()
    expect(page.locator(".answer")).to_have_text(["field", "barn"])

    page.get_by_role("button", name="Olu went to the barn.").click()
    page.get_by_label("Sentence 3", exact=True).fill("Olu *crept* to the <river>")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_have_text(["field", "river"])
    expect(page.locator(".text").last).to_have_text("Olu *crept* to the <river>")
    expect(page.locator(".unknown")).to_have_text("crept")


def test_two_models_side_by_side(page):
    page.get_by_role("combobox", name="Beside").click()
    page.get_by_role("option", name="1 hop").click()
    expect(page.locator(".pane").last.locator(".weight")).to_have_count(3)
    expect(page.locator(".pane").first.locator(".weight")).to_have_count(12)


def test_a_question_that_it_cannot_understand(page):
    question = "How old is *Olu* :smile: a@bc http://xy a -> b $x$ <i>?"
    page.get_by_label("Question").fill(question)
    page.keyboard.press("Enter")
    message = page.get_by_role("alert").filter(has_text="cannot understand").locator("p")
    assert question in message.inner_text().replace("\N{WORD JOINER}", "")
    expect(message.locator("*")).to_have_count(0)
    expect(page.locator(".answer")).to_have_count(0)
