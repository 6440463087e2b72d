import math

from benchmarks.figures import Figure, format_table


def test_table_marks_missed_targets_and_gives_the_peer_ratio():
    figures = [Figure("a", 3, "ms", 4, ("peer", 12)), Figure("b", 1234.5, "s", 1), Figure("c", math.nan, "s", 1)]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in format_table(figures).splitlines()[2:]]
    assert rows == [
        ["a", "3 ms", "4 ms", "met", "0.25 of peer's 12 ms"],
        ["b", "1,234 s", "1 s", "MISSED", ""],
        ["c", "nan s", "1 s", "MISSED", ""],
    ]
