import csv
import re

from playwright.sync_api import expect

import melsim_core as ms
from tests.browser.lab import control, press, select, serious_violations, use_theme
from tests.ui.test_playground import ANSWERS, QUERIES, TUNES

DROP = """(zone, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "=1+1.txt"));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def upload(panel, label, files):
    with panel.page.expect_file_chooser() as chooser:
        press(panel, label)
    chooser.value.set_files(files)


def payloads(files):
    return [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]


def download(panel, label):
    with panel.page.expect_download(timeout=60_000) as saved:
        press(panel, f"Download {label}")
    return saved.value.suggested_filename, saved.value.path()


def test_from_a_folder_and_some_hums_to_a_table_of_results(lab, tmp_path):
    for name, data in TUNES.items():
        (path := tmp_path / name.replace("<i>", "")).parent.mkdir(exist_ok=True)
        path.write_bytes(data)
    with lab.open("playground.ipynb") as page:
        page.set_default_timeout(60_000)
        panel, faults, slow = page.locator(".melsim").first, set(), {"timeout": 60_000}

        def turn(name):
            faults.update(serious_violations(page, ".melsim"))
            panel.get_by_role("tab", name=name).click()

        upload(panel, "Upload tunes from a folder", tmp_path / "tunes")
        expect(panel).to_contain_text("The collection has 4 tunes", **slow)
        expect(panel.locator(".ms-faults")).to_contain_text("bad.mid")
        expect(panel.locator(".ms-name:visible").first).to_have_text("<b>Duet</b>")
        select(panel, "Part", "2. Cello: 13 notes, C3 to B3")
        expect(panel.locator(".ms-stave:visible")).to_have_attribute(
            "aria-label", re.compile("C3 G3 C3 G3")
        )
        name, path = download(panel, "MIDI")
        assert ms.read_melody(path.rename(tmp_path / name)).pitches[:2].tolist() == [48, 55]

        turn("Queries")
        upload(panel, "Upload queries", payloads(QUERIES))
        expect(panel).to_contain_text("You have 3 queries", **slow)
        panel.locator(".ms-drop:visible").evaluate(DROP, "C D E F G")
        expect(panel.get_by_role("option", name="=1+1 (5 notes)")).to_be_attached()
        for key in "A4", "A4", "B4", "A4", "A4", "B4":
            press(panel, key)
        expect(control(panel, "Or type").locator("input")).to_have_value("A4 A4 B4 A4 A4 B4")
        press(panel, "Add")
        expect(panel).to_contain_text("You have 5 queries")

        turn("Right answers")
        upload(panel, "Upload a table of answers", payloads(ANSWERS))
        expect(panel).to_contain_text("known for 3 of 5 queries", **slow)
        press(panel, "Mark as right")
        expect(panel.locator(".ms-name:visible").first).to_have_text("✓ sakura")
        expect(panel).to_contain_text("known for 4 of 5 queries")

        turn("Search")
        expect(panel.locator(".ms-score")).to_contain_text("4 queries (1 on contour", **slow)
        select(panel, "Query", "code")
        expect(panel).to_contain_text("Matched on contour only")
        expect(panel.locator(".ms-name:visible").first).to_have_text("✓ twinkle")
        rows = list(csv.DictReader(download(panel, "Results (CSV)")[1].open(encoding="utf-8-sig")))
        assert [row["query"] for row in rows] == ["anna", "ben", "code", "typed 1"]
        assert download(panel, "PNG")[1].read_bytes().startswith(b"\x89PNG")
        use_theme(page, "Dark")
        faults.update(serious_violations(page, ".melsim"))
        use_theme(page, "Light")
        select(panel, "View", "Stepper: one matrix, cell by cell")
        expect(control(panel, "Notes").first.locator("input")).to_have_value("*RURURDDRDRDRD")
        select(panel, "View", "Contest: every method side by side")
        expect(panel.locator("table:visible")).to_contain_text("edit", **slow)
        press(panel, "Start again")
        expect(panel).to_contain_text("none yet from your files")
    assert not faults, "\n".join(sorted(faults))
