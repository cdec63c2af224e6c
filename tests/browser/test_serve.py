"""A previewed page follows the study's files."""

from playwright.sync_api import expect

from serving import serving


def test_the_page_reloads_in_the_same_view_and_shows_a_mistake(study, window):
    config = study.write().path / "walkatlas.toml"
    good = config.read_text()
    with serving(study.path, "--cache", study.cache) as served, window.new_page() as page:
        page.goto(f"{served.address}#walk=3")
        served.wait_for("Ready")
        expect(page.locator("h1")).to_have_text("Test")

        served.after_saving(config, good.replace("count =", "cuont ="))
        expect(page.get_by_role("alert")).to_contain_text('Did you mean "count"?')
        expect(page.locator("h1")).to_have_text("Test")

        served.after_saving(config, good.replace('"Test"', '"Mended"'))
        expect(page.locator("h1")).to_have_text("Mended")
        expect(page.get_by_role("alert")).to_have_count(0)
        assert "walk=3" in page.url
