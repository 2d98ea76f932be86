"""The raters' and the researcher's pages in a real browser, driven by simulated raters."""

import json
import secrets

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from wordweave.app import create_app

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
PRACTICE = '[[practice]]\nkeywords = "hen"\nbetter = "A hen."\nworse = "Hen a."\nfeedback = "Order matters."\n'


@pytest.fixture
def app(server):
    return create_app({"WORDWEAVE_DATA": server.data_dir})


@pytest.fixture
def name():
    return f"trial-{secrets.token_hex(4)}"


@pytest.fixture
def start(server, name):
    def consent(page):
        page.goto(f"{server.url}/study/{name}")
        page.get_by_role("button", name="I agree").click()
        page.wait_for_url(f"**/{name}/*")
        return page

    return consent


def accessibility_findings(page):
    page.evaluate(AXE_SCRIPT)
    violations = page.evaluate("axe.run()")["violations"]
    return [(one["id"], one["nodes"][0]["html"]) for one in violations if one["impact"] in ("serious", "critical")]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_keys_vote_in_one_round_trip_from_a_light_page(make_study, name, start, page, votes):
    make_study(name=name)
    responses = []
    page.on("response", lambda response: responses.append(response))
    start(page)
    assert (
        sum(int(one.headers.get("content-length", 0)) for one in {one.url: one for one in responses}.values()) < 60_000
    )
    responses.clear()
    for number, key in enumerate(["a", "t", "ArrowRight"], 1):
        expect(page.get_by_text(f"Pair {number} of 3")).to_be_visible()
        page.keyboard.press(key)
    expect(page.locator("#completion-code")).to_be_visible()
    assert [(one.request.method, one.status) for one in responses if "icon" not in one.url] == [("POST", 200)] * 3
    assert [vote.winner for vote in votes(name)] == ["left", "tie", "right"]


def test_on_a_phone_cards_stack_and_a_slip_can_be_undone(make_study, name, start, new_page, votes):
    make_study(name=name, rows=[["keywords", "x", "y"], ["كلب", "رأيت كلب الجيران.", "هذا كلب. " + "ا" * 200]])
    page = new_page(**PHONE)
    page.clock.install(time=0)
    start(page).clock.pause_at(3600)
    first, second = (card.bounding_box() for card in page.locator(".option").all())
    assert first["y"] + first["height"] <= second["y"] and fits(page)
    assert not {"left", "right"} & set(page.inner_text("main").lower().split())
    expect(page.locator(".sentence").first).to_have_css("direction", "rtl")
    page.get_by_role("button", name="Sentence A").tap()
    page.get_by_role("button", name="Undo").tap()
    page.clock.run_for(5000)
    page.get_by_role("button", name="Sentence B").tap()
    page.clock.run_for(5000)
    expect(page.locator("#completion-code")).to_be_visible()
    assert [vote.winner for vote in votes(name)] == ["right"]


def test_a_dropped_connection_loses_nothing_even_over_a_reload(make_study, name, start, page, votes):
    make_study(name=name)
    start(page).context.set_offline(True)
    page.keyboard.press("b")
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("Pair 2 of 3")).to_be_visible()

    own_page = page.url
    page.context.set_offline(True)
    page.keyboard.press("t")
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(own_page)
    expect(page.get_by_text("Pair 3 of 3")).to_be_visible()
    assert [vote.winner for vote in votes(name)] == ["right", "tie"]


def test_a_study_can_be_finished_with_javascript_off(make_study, name, start, new_page, votes):
    make_study(name=name, items=2)
    page = start(new_page(java_script_enabled=False))
    for number in (1, 2):
        expect(page.get_by_text(f"Pair {number} of 2")).to_be_visible()
        page.get_by_role("button", name="Sentence A").click()
    code = page.inner_text("#completion-code")
    page.reload()
    assert (page.inner_text("#completion-code"), len(votes(name))) == (code, 2)


def test_a_completion_address_is_followed(make_study, name, start, page, server):
    make_study(
        "--completion-url", f"{server.url}/healthz?code={{code}}", "--completion-code", "DONE", name=name, items=1
    )
    start(page).keyboard.press("a")
    expect(page).to_have_url(f"{server.url}/healthz?code=DONE")


@pytest.mark.parametrize(
    "options", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}], ids=["light", "dark"]
)
def test_axe_finds_nothing_serious_on_any_raters_page(make_study, name, new_page, server, options):
    make_study(name=name, items=1, settings=PRACTICE)
    page = new_page(**options)
    page.goto(f"{server.url}/study/{name}")
    for button, then in (
        ("I agree", "Practice 1"),
        ("Sentence A", "Order matters"),
        ("Continue", "Pair 1"),
        ("Sentence A", "Thank you"),
    ):
        assert accessibility_findings(page) == [] and fits(page)
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text(then)).to_be_visible()
    assert accessibility_findings(page) == []


def test_a_researcher_goes_from_a_spreadsheet_to_an_exclusion(
    server, name, new_page, start, write_csv, admin_password, votes
):
    page = new_page(**PHONE)

    def press(role, label):
        assert accessibility_findings(page) == [] and fits(page)
        page.get_by_role(role, name=label).first.click()
        page.wait_for_load_state()

    page.goto(f"{server.url}/admin/new")
    page.get_by_label("Admin password").fill(admin_password)
    page.keyboard.press("Enter")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Outputs", exact=True).set_input_files(
        write_csv([["keywords", "x", "y"], ["cat", "A cat.", "My cat."]])
    )
    press("button", "Make the draft")
    press("link", "Settings")
    page.get_by_label("Question", exact=True).fill("Which is cosier?")
    press("button", "Save settings")
    press("button", "Open to raters")
    press("link", "Raters")

    rater = start(new_page())
    expect(rater.get_by_role("heading")).to_have_text("Which is cosier?")
    rater.keyboard.press("a")
    expect(page.get_by_text("finished", exact=True)).to_be_visible()  # without a reload
    press("button", "Manage rater")
    page.get_by_label("Reason for excluding").fill("a trial run")
    press("button", "Exclude")
    expect(page.get_by_text("is excluded")).to_be_visible()
    assert [vote.exclusion for vote in votes(name)] == ["a trial run"]


def test_commongens_published_systems_are_voted_on_and_exported(shared_data, study, name, start, page, runner):
    file = shared_data / "keywords" / "commongen_dev.jsonl"
    made = study("create", name, "--outputs", file, "--pairs-per-rater", 12)
    assert "bart, const_levt, unilm" in made.stdout and "from 993 items" in made.stdout
    assert "Blinding: unilm puts a space before punctuation" in made.stderr
    start(page)
    seen = []
    for number in range(1, 13):
        expect(page.get_by_text(f"Pair {number} of 12")).to_be_visible()
        seen.append(
            (", ".join(page.locator(".keywords li").all_inner_texts()), *page.locator(".sentence").all_text_contents())
        )
        page.keyboard.press("a")
        page.keyboard.press("Enter")
    expect(page.locator("#completion-code")).to_be_visible()

    def export(*options):
        return json.loads(runner.invoke(args=["export-results", name, "--format", "json", *options]).stdout)

    published = {", ".join(row["keywords"]): row["outputs"] for row in map(json.loads, file.read_text().splitlines())}
    exported = export("--votes")
    by_system = [
        (vote["item"], *(published[vote["item"]][vote[side]].strip() for side in ("left", "right")))
        for vote in exported
    ]
    assert sorted(by_system) == sorted(seen)
    for system in export()["systems"]:
        assert system["wins"] == sum(vote["left"] == system["name"] for vote in exported)
