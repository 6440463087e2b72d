"""The dashboard pages, on histories with known expected values."""

from datetime import date, datetime, time, timedelta
from threading import Event

import pytest
from PySide6.QtCore import QTime

from station.domain.shifts import Shift, read_shifts
from station.reporting import ingest
from ui.reports.formatting import format_percent
from ui.workspaces.quality import view_model
from ui.workspaces.quality.period import DateRangeDialog, resolve_period
from ui.workspaces.quality.shifts_dialog import ShiftsDialog


def add_hundred_units(history, **metadata):
    """Add 100 labelled units: 80 good, of which 4 fail, and 20 bad, of which 2 pass."""
    cells = [("pass", "good")] * 76 + [("fail", "good")] * 4 + [("fail", "bad")] * 18 + [("pass", "bad")] * 2
    for index, (verdict, label) in enumerate(cells):
        failed = {"codes": ["rub_buzz"], "defect": "rub" if index % 3 else "buzz"} if verdict == "fail" else {}
        history.add_label(history.add_test(f"{metadata.get('lot')}-{index}", verdict, **failed, **metadata), label)


def get_tile_values(page):
    return [tile.value for tile in page.content.items[:4]]


def test_overview_shows_error_rates_yields_and_share_of_units_tested(history, open_quality_tab):
    add_hundred_units(history)
    history.add_test("None-79", "pass")
    page = open_quality_tab().wait_for_page()
    assert get_tile_values(page) == ["5.0%", "10.0%", "78.0%", "79.0%"]
    positions = [(card.y(), card.x()) for card in page.cards]
    assert positions == sorted(set(positions))  # the tiles are in the top row
    assert page.content.items[0].lines[-1].startswith("Share of units tested: 4.0% (")
    matrix = page.content.items[7].drawing
    assert [[cell.value_text for cell in cells] for _, cells in matrix.rows] == [["76", "2", "0"], ["4", "18", "0"]]


def test_miss_rate_is_unknown_without_audits_and_advice_is_shown(history, open_quality_tab):
    for index in range(50):
        history.add_test(f"U{index}")
    page = open_quality_tab().wait_for_page()
    assert get_tile_values(page)[:2] == ["unknown", "unknown"]
    assert page.note.isVisible()
    assert "audit" in page.note.text()


def test_clicking_tile_or_bar_lists_its_units(history, open_quality_tab):
    add_hundred_units(history, lot="L")
    driver = open_quality_tab()
    overview = driver.wait_for_page()
    units = driver.click_region(overview.cards[1], lambda region: True)
    assert (units.choice.currentText(), [row.title for row in units.rows.rows]) == ("Misses", ["L-99", "L-98"])
    driver.open_page("overview")
    driver.click_region(overview.cards[8], lambda region: region.tooltip.startswith("Buzz"))
    assert (units.choice.currentText(), len(units.tests)) == ("Buzz", 6)


def test_each_filter_field_restricts_statistics(history, open_quality_tab):
    add_hundred_units(history, lot="L1", operator="<b>first</b>")
    night = datetime.combine(date(2026, 3, 5), time(23)).astimezone()
    history.add_test("N", "fail", time=night, lot="批次", operator="second", station="B", judge_version=2)
    driver = open_quality_tab()
    assert driver.filter_bar.period.currentText() == "All time"  # the default period has no units
    for name, text in {"lot": "批次", "operator": "second", "station": "B", "judge": "Judge 2"}.items():
        assert get_tile_values(driver.select_option(driver.filter_bar.fields[name], text))[2] == "0%"
        driver.filter_bar.clear_button.click()
        assert get_tile_values(driver.wait_for_page())[2] == "77.2%"
    driver.filter_bar.update_filter({"since": date(2026, 3, 5), "until": date(2026, 3, 5)})
    assert get_tile_values(driver.select_option(driver.filter_bar.fields["shift"], "night"))[2] == "0%"
    assert "No tested units match" in driver.select_option(driver.filter_bar.fields["shift"], "early").empty_hint.text()


def test_period_is_set_by_clicking_day_or_by_dialog(history, open_quality_tab):
    noon = datetime.combine(date.today() - timedelta(9), time(12)).astimezone()
    for day in range(6):
        history.add_test(f"U{day}", "fail" if day == 2 else "pass", time=noon + timedelta(day))
    driver = open_quality_tab()
    third = noon.date() + timedelta(2)
    page = driver.click_region(driver.wait_for_page().cards[6], lambda region: region.tooltip.startswith(str(third)))
    assert (driver.view_model.filter.since, driver.view_model.filter.until, get_tile_values(page)[2]) == (
        third,
        third,
        "0%",
    )
    driver.select_option(driver.filter_bar.period, "Custom range")
    dialog = driver.filter_bar.findChild(DateRangeDialog)
    dialog.first.setDate(dialog.last.date().addDays(3))  # first date after the last
    dialog.accept()
    assert get_tile_values(driver.wait_for_page())[2] == "75.0%"
    driver.filter_bar.clear_button.click()
    assert (get_tile_values(driver.wait_for_page())[2], driver.filter_bar.period.currentText()) == (
        "83.3%",
        "Last 30 days",
    )


@pytest.mark.parametrize(("hour", "day"), [(3, 9), (7, 10), (23, 10)])
def test_night_shift_date_continues_past_midnight(hour, day):
    night = Shift(name="night", start=time(22), end=time(6))
    assert resolve_period("0 1", night, datetime(2026, 5, 10, hour)) == (date(2026, 5, day),) * 2


def edit_shifts(driver):
    driver.select_option(driver.filter_bar.fields["shift"], "Edit shifts")
    return driver.filter_bar.findChild(ShiftsDialog)


def test_editing_shifts_updates_selected_shift(history, open_quality_tab):
    evening = datetime.combine(date(2026, 3, 5), time(20)).astimezone()
    history.add_test("evening", "fail", time=evening)
    history.add_test("midnight", "pass", time=evening + timedelta(hours=5))
    driver = open_quality_tab()
    assert get_tile_values(driver.select_option(driver.filter_bar.fields["shift"], "night"))[2] == "100%"
    dialog = edit_shifts(driver)
    for _ in range(2):
        dialog.rows[0].remove_button.click()
    dialog.rows[0].start.setTime(QTime(19, 52))
    dialog.add_button.click()
    dialog.save_button.click()
    driver.wait_until(lambda: "five minutes" in dialog.error_label.text())
    dialog.rows[0].start.setTime(QTime(19, 50))
    dialog.rows[1].end.setTime(QTime(19, 50))
    dialog.save_button.click()
    driver.wait_until(lambda: "needs a unique name" in dialog.error_label.text())
    assert len(read_shifts(history.store.root)) == 3
    dialog.rows[1].name.setText("白班")
    dialog.save_button.click()
    driver.wait_until(lambda: driver.filter_bar.fields["shift"].currentText() == "night 19:50–06:00")
    assert get_tile_values(driver.wait_for_page())[2] == "50.0%"
    assert read_shifts(history.store.root)[1] == Shift(name="白班", start=time(6), end=time(19, 50))


def test_invalid_shifts_are_reported_once_and_filter_still_works(history, open_quality_tab):
    (history.store.root / "station.toml").write_text('[quality]\nshifts = "many"\n')
    history.add_test("U", lot="L1")
    driver = open_quality_tab()
    assert get_tile_values(driver.select_option(driver.filter_bar.fields["lot"], "L1"))[2] == "100%"
    assert sum("shifts" in notice for notice in driver.notices) == 1


def test_page_refreshes_only_between_tests(demo_driver):
    controller, busy_states, release = demo_driver.context.controller_adapter, [], Event()
    demo_driver.wait_until(lambda: not controller.busy)
    demo_driver.wait_for_page()
    demo_driver.view_model.busy_changed.connect(lambda _: busy_states.append(controller.busy))
    controller.controller.run_fixture_job(
        lambda *_: release.wait(60), print, print, demo_driver.context.recipe, "simulated"
    )
    demo_driver.workspace._refresh_timer.timeout.emit()
    assert not busy_states
    release.set()
    demo_driver.wait_until(lambda: busy_states)
    assert not any(busy_states)


def test_single_time_step_shows_no_trend(history, open_quality_tab):
    history.add_test("U")
    assert open_quality_tab().wait_for_page().content.items[2].badge is None


def test_real_and_simulated_units_are_filtered_separately(history, open_quality_tab):
    history.add_test("real", "pass")
    history.add_test("simulated", "fail", simulated=True)
    driver = open_quality_tab()
    assert get_tile_values(driver.wait_for_page())[2] == "100%"
    assert (
        get_tile_values(
            driver.select_option(driver.filter_bar.recipe, f"{driver.view_model.filter.recipe} (simulated)")
        )[2]
        == "0%"
    )


def test_a_point_of_a_control_chart_opens_its_unit(history, open_quality_tab):
    for index in range(30):
        history.add_test(f"U{index}", values={"fs_hz": (120 if index == 17 else 100 + index % 2, 90, 130)})
    driver = open_quality_tab()
    page = driver.open_page("control_charts")
    units = driver.click_region(page.cards[4], lambda region: "Beyond the control limits" in region.tooltip)
    assert [test.serial for test in units.tests] == ["U17"]


def test_capability_matches_closed_form(history, open_quality_tab):
    for index in range(30):
        history.add_test(f"U{index}", values={"fs_hz": (100 + 2 * (index % 2), 95, 113)})
    page = open_quality_tab().open_page("control_charts")
    assert get_tile_values(page)[0] == f"{6 / (3 * 2 / 1.128):.2f}"


def test_low_volume_cpk_is_short_term_in_both_charts(history, open_quality_tab):
    first = datetime.now().astimezone() - timedelta(hours=31)
    for index in range(30):
        history.add_test(f"U{index}", values={"fs_hz": (100 + index, 90, 150)}, time=first + timedelta(hours=index))
    driver = open_quality_tab()
    individual_values = get_tile_values(page := driver.open_page("control_charts"))[:2]
    assert (
        get_tile_values(driver.select_option(page.chart_type, "All units"))[:2]
        == individual_values
        == [f"{24.5 * 1.1284 / 3:.2f}", "0.93"]
    )
    assert page.content.items[5].title == "Moving range"


def test_serial_search_is_case_insensitive(history, open_quality_tab):
    history.add_test("SN7")
    driver = open_quality_tab()
    page = driver.open_page("units")
    page.search.setText("sn7")
    page.search.returnPressed.emit()
    assert [test.serial for test in driver.wait_for_page().tests] == ["SN7"]


def test_drift_is_not_assessed_without_training_scores(history, open_quality_tab):
    history.add_test("U", score=0.4)
    assert "cannot be assessed" in open_quality_tab().open_page("drift").note.text()


def test_a_bearing_is_named_and_the_name_removed(history, open_quality_tab):
    history.add_event("bearing", history.add_test("U", "retest", codes=["noise"], noise="horn"), azimuth_deg=41.0)
    driver = open_quality_tab()
    page = driver.open_page("noise")
    driver.click_region(page.polar_card, lambda region: "Horn" in region.tooltip)
    page.name_edit.setText("<i>press 3</i>")
    page.save_button.click()
    driver.wait_until(lambda: page.polar_card.drawing.drawing.labels == [(40, "<i>press 3</i>")])
    driver.wait_for_page()
    driver.click_region(page.polar_card, lambda region: "Horn" in region.tooltip)
    page.remove_button.click()
    driver.wait_until(lambda: not page.polar_card.drawing.drawing.labels)
    descriptions = [row[2] for row in driver.open_page("audit_trail").cards[0].table.rows[:2]]
    assert descriptions == ["Removed the bearing '<i>press 3</i>'.", "Named the bearing 40° '<i>press 3</i>'."]


def test_large_backlog_is_ingested_in_subprocess(history, open_quality_tab, monkeypatch):
    monkeypatch.setattr(view_model, "MAX_BACKLOG_ROWS", 10)
    monkeypatch.setattr(ingest, "BATCH_SIZE", 5)
    add_hundred_units(history)
    driver = open_quality_tab()
    assert driver.workspace.job_panel.refresh_card.isVisible()
    assert "Updating the statistics" in driver.wait_for_page().empty_hint.text()
    driver.wait_until(lambda: driver.workspace.page.content.items)
    assert get_tile_values(driver.wait_for_page())[:2] == ["5.0%", "10.0%"]


def test_every_empty_page_shows_hint(open_quality_tab):
    driver = open_quality_tab()
    for name in ("overview", "control_charts", "drift", "stations"):
        assert "test units" in driver.open_page(name).empty_hint.text()
    assert "Audits" in driver.open_page("units").listening_panel.empty_hint.text()
    assert "audit rate" in driver.open_page("audits").listening_panel.empty_hint.text()
    assert "array" in driver.open_page("noise").polar_card.drawing.hint
    assert "Name a study" in driver.open_page("gauge_studies").cards[1].table.hint
    assert all(item.hint and not item.drawing for item in driver.open_page("pareto").content.items)
    assert "appear here" in driver.open_page("audit_trail").cards[0].table.hint
    assert not driver.notices


@pytest.mark.parametrize(("fraction", "text"), [(0, "0%"), (1, "100%"), (0.99996, "99.99600%"), (0.0004, "0.040%")])
def test_percent_is_not_rounded_to_0_or_100(fraction, text):
    assert format_percent(fraction) == text


def test_empty_page_shows_its_hint_in_the_window_only(open_quality_tab):
    page = open_quality_tab().open_page("control_charts")
    assert page.empty_hint.isVisible()
    assert page.empty_hint.text()
    assert not page.note.isVisible()
