from playwright.sync_api import expect


def test_the_tree_grows_one_phase_at_a_time_without_the_server(visit):
    page = visit("beam_search")
    expect(page.locator(".status")).to_contain_text("B B B (0.324)Greedy finds “A B B” (0.216)")
    sent, totals = len(page.sent), page.locator("tbody td:nth-child(4)")

    page.get_by_label("Step", exact=True).fill("3")
    expect(page.locator(".status")).to_contain_text("Step 2 · Expand")
    expect(totals).to_have_text(["0.36", "0.24", "0.36", "0.04"])
    expect(page.locator(".node:visible")).to_have_count(6)
    page.get_by_role("button", name="Next").click()
    expect(totals).to_have_text(["0.36", "0.36", "0.24", "0.04"])
    page.keyboard.press("ArrowRight")
    expect(page.locator("tbody td:last-child")).to_have_text(["keep", "keep", "drop", "drop"])
    page.locator(".now .pruned rect").last.click(force=True)
    expect(page.locator(".details")).to_contain_text("B A0.4 × 0.1 = 0.04")
    page.get_by_role("button", name="Back").click()
    expect(page.locator(".status")).to_contain_text("Step 2 · Rank")
    assert len(page.sent) == sent


def test_width_and_probabilities_are_live(visit):
    page = visit("beam_search")
    page.get_by_role("slider", name="Beam width B").press("ArrowLeft")
    expect(page.locator(".status .result")).to_have_text("A B B")
    page.get_by_label("P(A)", exact=True).fill("0.3")
    page.keyboard.press("Enter")
    expect(page.locator(".status")).to_contain_text("B B B (0.567)")
