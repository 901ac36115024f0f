"""Take the README's picture of the explorer.

uv run python -m tests.browser.picture
"""

import tempfile
from pathlib import Path

from tests.browser.lab import press, serve, slide

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        serve(Path(home)) as lab,
        lab.running("Explorer()") as page,
    ):
        page.set_viewport_size({"width": 1280, "height": 1200})
        panel = page.locator(".melsim")
        press(panel, "Pin")
        panel.get_by_role("tab", name="More").click()
        slide(panel, "Reach", 2)
        panel.get_by_role("tab", name="Method").click()
        page.wait_for_timeout(2000)
        panel.screenshot(path=Path(__file__).parents[2] / "docs" / "explorer.png")
