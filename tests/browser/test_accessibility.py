import pytest
from playwright.sync_api import expect

from melsim_core.bundled import LESSONS
from tests.browser.lab import serious_violations, use_theme

PANELS = ".jp-OutputArea-output > .melsim"
FOLDED = ".lm-TabBar-tab:not(.lm-mod-current), .jupyter-widget-Collapse-header"


@pytest.mark.parametrize("name", sorted(path.name for path in LESSONS.glob("*.ipynb")))
def test_axe_finds_nothing_serious_in_a_notebooks_widgets_in_either_theme(lab, name):
    stills = (LESSONS / name).read_text(encoding="utf-8").count('"melsim_widget"')
    with lab.open(name) as page:
        expect(page.locator(PANELS)).to_have_count(stills, timeout=60_000)
        found, folded = set(), page.locator(PANELS).locator(FOLDED).element_handles()
        for theme in "Dark", "Light":
            use_theme(page, theme)
            found |= serious_violations(page, PANELS)
        for each in folded:  # controls that start out of sight
            each.click()
            found |= serious_violations(page, PANELS)
    assert not found, "\n".join(sorted(found))


def test_axe_would_notice(lab):
    faint = "ipywidgets.HTML('<p style=\"color: var(--ms-line)\">Faint</p>')"
    with lab.running(
        "import ipywidgets", f"p = Player('C4 D4'); p.children += ({faint},); p"
    ) as page:
        expect(page.locator(PANELS)).to_contain_text("Faint")
        assert any("color-contrast" in fault for fault in serious_violations(page, PANELS))
