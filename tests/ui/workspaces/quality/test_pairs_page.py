from dataclasses import replace

from station.domain.verdict import Label
from tests.station.reporting.stored_responses import add_unit


def test_page_matches_plots_exports_and_clears_a_stale_result(window_store, open_quality_tab, set_save_path, tmp_path):
    takes = [add_unit(window_store, serial, db) for serial, db in (("A", 0), ("B", 0.5), ("C", 3))]
    driver = open_quality_tab()
    page = driver.open_page("pairs")
    assert not page.export_button.isEnabled()
    page.match_button.click()
    driver.wait_until(lambda: not page.job_bar.running)
    assert [row.title for row in page.rows.rows] == ["A + B", "C"]
    assert page.difference_plot.lines[0].getData()[1].round(6).tolist() == [-0.5] * 5
    assert [limit.getData()[1][0] for limit in page.difference_plot.limits] == [-1, 1]
    page.search.setText("c")
    page.search.returnPressed.emit()
    assert page.selection_label.text().startswith("C is unmatched. The nearest unit is B: 2.50 dB")
    set_save_path(tmp_path / "pairs.csv")
    page.export_button.click()
    driver.wait_for_notice("Saved as")
    assert (tmp_path / "pairs.csv").read_text("utf-8-sig").splitlines()[1].startswith("1,A,B,,0.5,")
    driver.context.labelled.emit(replace(takes[0], label=Label.BAD))
    assert (page.pairing, page.rows.rows) == (None, [])
