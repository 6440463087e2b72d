from tests.station.reporting.sequence_history import LEAK, LOUD, add_sequence_history


def test_step_bars_open_their_units_and_the_filter_restricts_causes(history, open_quality_tab):
    add_sequence_history(history)
    driver = open_quality_tab()
    failed_card = driver.open_page("steps").cards[1]
    units_page = driver.click_region(failed_card, lambda region: region.tooltip.startswith(LOUD))
    driver.wait_until(lambda: units_page.tests)
    assert [test.serial for test in units_page.tests] == ["both", "alarm", "rub"]
    driver.open_page("pareto")
    reasons_card = driver.select_option(driver.filter_bar.fields["step"], LEAK).cards[2]
    assert [(bar.name, bar.text) for bar in reasons_card.drawing.drawing.bars] == [("Rub and buzz", "1")]
    assert driver.filter_bar.fields["step"].isVisible()


def test_one_step_recipe_hides_the_step_filter(history, open_quality_tab):
    history.add_test("a")
    assert open_quality_tab().filter_bar.fields["step"].isHidden()
