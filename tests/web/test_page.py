"""Drives the page in headless Chromium."""

import re
from urllib.parse import urlencode

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

NAMES = "section:visible .name bdi"
FILLED_VIEWS = {
    "lookup": {"text": f"pranks cat {'z' * 60}"},
    "compare": {"a": "cat pranks", "b": "dog trickster"},
    "browse": {"title": "<img"},
    "matrix": {"texts": "\n".join(["cat and a long line " * 9, *"abcdefghijk"])},
    "api": {},
}


@pytest.fixture
def page(browser, client):
    """Fails the test on an error in the page, a breach of its policy or a request to another host."""
    address, faults = str(client.base_url), []
    page = browser.new_page(base_url=address)
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Failed to load" in line.text or faults.append(line.text))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


def visit(page, view, **values):
    page.goto(f"/#{view}?{urlencode(values)}")
    page.wait_for_selector(f"#{view}-view:visible .results:not([aria-busy]) > *")


def titles(concepts):
    return [concept.title for concept in concepts]


def test_typing_shows_concepts_and_the_url_keeps_them(page, esa):
    text = "cat & mouse #1?"
    visit(page, "lookup")
    page.keyboard.type(text)
    expect(page).to_have_url(re.compile("1%3F$"))
    for _ in range(2):
        expect(page.locator(NAMES)).to_have_text(titles(esa.concepts(text)))
        expect(page.locator("#text")).to_have_value(text)
        page.reload()
    expect(page.locator(".name a").first).to_have_attribute("href", esa.concepts(text)[0].url)
    expect(page.locator(".value").first).to_have_text(f"{esa.concepts(text)[0].weight:.3f}")


def test_pointing_or_focus_lights_up_words_even_after_emoji(page):
    visit(page, "lookup", text="😀😀 purrs zzqx 𝒬 loans")
    expect(page.locator("mark.unknown")).to_have_text(["zzqx", "𝒬"])
    page.locator(".bars li", has_text="Bank").hover()
    expect(page.locator("mark.lit")).to_have_text(["loans"])
    page.mouse.move(0, 0)
    expect(page.locator("mark.lit")).to_have_count(0)
    page.locator(".name a").first.focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator("mark.lit")).to_have_text([page.locator(".detail").nth(1).inner_text()])


def test_examples_tabs_and_the_back_button(page):
    visit(page, "lookup")
    for view, result in [("lookup", ".bars"), ("compare", ".score"), ("browse", ".bars"), ("matrix", ".heat")]:
        page.click(f"nav [data-view={view}]")
        page.locator(f"#{view}-view .chip").first.click()
        expect(page.locator(f"#{view}-view {result}").first).to_be_visible()
    page.go_back()
    expect(page.locator("#matrix-view .placeholder")).to_be_visible()
    page.click("nav [data-view=lookup]")
    expect(page.locator("#lookup-view .bars")).to_be_visible()


def test_show_more(page):
    visit(page, "lookup", text="pebble")
    expect(page.locator(NAMES)).to_have_count(10)
    page.get_by_role("button", name="Show more").press("Enter")
    expect(page.locator(NAMES)).to_have_count(15)
    expect(page.locator(".name a").nth(10)).to_be_focused()


def test_compare(page, esa, service):
    a, b = "purrs of cats", "a dog with fur"
    visit(page, "compare", a=a, b=b)
    explanation, standing = esa.explain(a, b), service.unrelated.standing(a, b)
    expect(page.locator(".score")).to_have_text(f"{explanation.score:.3f}")
    expect(page.locator(".standing")).to_contain_text(f"Higher than {int(100 * standing.above)}")
    expect(page.locator(NAMES)).to_have_text(titles(explanation.concepts))
    shares = [float(share.rstrip("%")) for share in page.locator(".value").all_inner_texts()]
    assert sum(shares) == pytest.approx(100, abs=0.5)
    page.get_by_role("link", name="Browse Cat").hover()
    expect(page.locator("mark.lit")).to_have_text(["purrs", "cats", "fur"])
    page.fill("#b", "of the")
    expect(page.locator(".standing")).to_contain_text("no word that the index knows")


def test_browsing_by_keyboard_tells_equal_titles_apart(page):
    visit(page, "browse")
    page.keyboard.type("merc")
    expect(page.get_by_role("option")).to_have_count(2)
    page.wait_for_selector("#completions:not([aria-busy])")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    for _ in range(2):
        expect(page.locator(".subject h2")).to_have_text("Mercury")
        expect(page.locator("#browse-view .results")).to_contain_text("liquid")
        page.reload()


def test_a_shared_unknown_word_has_a_row(page, esa):
    a, b = "cat zzqx", "dog Zzqx"
    visit(page, "compare", a=a, b=b)
    expect(page.locator(".score")).to_have_text(f"{esa.relatedness(a, b):.3f}")
    expect(page.locator(".bars li").first).to_contain_text("zzqx ↔ Zzqx, not in the index")
    expect(page.locator(".sum")).to_contain_text("1 shared unknown word")
    shares = [float(share.rstrip("%")) for share in page.locator(".value").all_inner_texts()]
    assert sum(shares) == pytest.approx(100, abs=0.5)


def test_the_heat_map_leads_to_a_comparison(page, esa):
    texts = ["cat", "dog", "money"]
    visit(page, "matrix", texts="cat\n\n dog\nmoney\n")
    expect(page.locator(".heat tbody td")).to_have_text([f"{s:.2f}" for s in esa.relatedness_matrix(texts).flat])
    page.locator(".heat [tabindex='0']").focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#a")).to_have_value("dog")
    expect(page.locator("#b")).to_have_value("money")


def test_titles_stay_text_and_only_web_addresses_are_linked(page, markup_title):
    for view in ("lookup", "compare", "browse"):
        visit(page, view, **FILLED_VIEWS[view])
        expect(page.locator("section:visible .results")).to_contain_text(markup_title)
    assert page.locator("main img, a[href^=javascript]").count() == 0


def test_every_view_fits_a_phone_in_light_and_dark(page):
    page.set_viewport_size({"width": 340, "height": 700})
    for view, values in FILLED_VIEWS.items():
        visit(page, view, **values)
        assert page.locator("html").evaluate("root => root.scrollWidth <= root.clientWidth"), view
    for scheme, light in [("light", True), ("dark", False)]:
        page.emulate_media(color_scheme=scheme)
        colour = page.locator("html").evaluate("root => getComputedStyle(root).backgroundColor")
        assert (int(re.search(r"\d+", colour)[0]) > 128) == light


def test_a_long_text_scrolls_to_the_word_that_is_pointed_at(page):
    visit(page, "lookup", text="The cat\tpurrs, and purrs again.\n\n" * 40 + "loans\n")
    assert page.locator("#text").evaluate("box => box.scrollHeight <= box.clientHeight + 1")
    page.get_by_role("link", name="Browse Bank").focus()
    expect(page.locator("mark.lit")).to_be_in_viewport()


def test_a_text_too_long_to_mark_still_gets_concepts(page):
    visit(page, "lookup")
    page.fill("#text", "purrs " * 17_000)
    expect(page.locator(NAMES)).to_have_text(["Cat"])


def test_a_lost_server_is_reported(page):
    visit(page, "lookup", text="cat")
    page.route("**/api/concepts", lambda route: route.abort())
    page.fill("#text", "dog")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator(NAMES)).to_have_count(0)
