from station.store.journal import JOURNAL_FILE


def test_corrupt_roll_back_event_is_first_history_row(engineer, press_keys, wait_until, window_store, phone):
    judges = window_store.judges
    judges.activate_judge(
        phone, judges.add_judge("phone", judges.load_judge("phone", 1).judges[0], simulated=True).version
    )
    judges.roll_back(phone, simulated=True)
    with (window_store.root / JOURNAL_FILE).open("r+b") as journal:
        journal.seek(journal.read().rindex(b"judge_rolled_back"))
        journal.write(b"X")
    page = engineer.get_page("deployment")
    press_keys("Alt+5")
    wait_until(lambda: page.history_list.rows)
    assert [row.title for row in page.history_list.rows[:2]] == ["Corrupt journal line", "Judge 2 activated"]
