import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.common.errors import StationError
from station.sound_classification.feature_table import read_feature_rows, read_table_examples

ROWS = [("horn", 1.5, -20.25), ("horn", 2.5, 1300.5), ("voice", 0.125, 3.0), ("voice", 4.0, 0.5)]
CLEAN = "class,pitch,level\n" + "".join(f"{label},{a},{b}\n" for label, a, b in ROWS)


def read_table_text(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "t.csv").write_text(text, encoding)
    return read_table_examples(tmp_path / "t.csv", **options)


def get_labelled_rows(examples):
    return [(item.label, *item.rows[0]) for item in examples.items]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1300", "1.300"),
        CLEAN.replace(",", "\t").replace("\n", "\n\n"),
        "Factory sounds, 2026\n\n" + CLEAN + "End of export\n",
        CLEAN.replace("class", "what"),
        CLEAN.replace("horn,2.5", "HORN ,2.5").replace("-", "−"),
        CLEAN.replace("voice,0.125", "class,pitch,level\nvoice,0.125"),
        "".join(f"{number or ''},{line},\n" for number, line in enumerate(CLEAN.splitlines())),
    ],
)
def test_common_csv_dialects_are_read(tmp_path, text):
    examples = read_table_text(tmp_path, text, "utf-8-sig")
    assert (get_labelled_rows(examples), examples.features) == (ROWS, ("pitch", "level"))


def test_xlsx_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Factory sounds",), ("类别", "pitch", "level"), *ROWS]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert get_labelled_rows(read_table_examples(tmp_path / "t.xlsx")) == ROWS


@pytest.mark.parametrize("header", ["", "0,1,label\n"])
def test_numeric_classes_are_read_without_feature_names(tmp_path, header):
    text = header + "".join(f"{a},{b},{1.0 + (label == 'voice')}\n" for label, a, b in ROWS)
    assert get_labelled_rows(read_table_text(tmp_path, text)) == [
        ("1" if label == "horn" else "2", a, b) for label, a, b in ROWS
    ]


def test_source_fold_and_name_columns_are_not_features(tmp_path):
    examples = read_table_text(tmp_path, "id,x,source,fold,y\n7,0.5,10,1,a\n8,1.5,11,2,b\n", label="y")
    assert examples.features == ("x",)
    assert [(item.name, item.source, item.fold) for item in examples.items] == [("7", "10", "1"), ("8", "11", "2")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("2.5", "n/a"), "line 3"),
        (CLEAN.replace("1.5,-20.25", "n/a,n/a"), "line 2"),
        (CLEAN.replace("2.5", ""), "line 3"),
        (CLEAN.replace("2.5", "2,5"), "line 3"),
        (CLEAN.replace("2.5", "1e999"), "too large"),
        (CLEAN.replace("horn,2.5", ",2.5"), "line 3: the class is empty"),
        (CLEAN.replace("level", "Pitch"), "two columns"),
        ("1,0.5,2\n1,1.5,3\n2,2.5,2\n2,3.5,3\n", "heading 'class'"),
        ("class;x\na;1,250\nb;2,500\n", "decimals or thousands"),
        ("nothing here", "no table"),
    ],
)
def test_ambiguous_table_is_rejected_with_cause(tmp_path, text, cause):
    with pytest.raises(StationError, match=cause):
        read_table_text(tmp_path, text)


def test_model_features_are_matched_by_heading(tmp_path):
    (tmp_path / "t.csv").write_text("Level,file,PITCH\n2.5,a.wav,1.5\n")
    names, rows = read_feature_rows(tmp_path / "t.csv", ("pitch", "level"))
    assert (names, rows.tolist()) == (["a.wav"], [[1.5, 2.5]])
    with pytest.raises(StationError, match="no column 'width'"):
        read_feature_rows(tmp_path / "t.csv", ("pitch", "width"))


@given(st.integers(0, 999), st.integers(1, 6), st.sampled_from([",.", ";,", "\t,", "\t.", ";."]), st.booleans())
def test_generated_table_round_trips(tmp_path, seed, width, separators, has_header):
    values = np.random.default_rng(seed).standard_normal((6, width)) * 10.0 ** (seed % 9 - 4)
    lines = [["class", *(f"f{n}" for n in range(width))]] * has_header
    lines += [
        ["ab"[index % 2], *(repr(float(v)).replace(".", separators[1]) for v in row)]
        for index, row in enumerate(values)
    ]
    assert (
        read_table_text(tmp_path, "\n".join(map(separators[0].join, lines))).stack_training_rows()[0].tolist()
        == values.tolist()
    )


@given(st.text('ab01.,;\n"# -e', max_size=60))
def test_any_text_is_read_or_rejected(tmp_path, text):
    try:
        examples = read_table_text(tmp_path, text)
    except StationError:
        return
    assert np.isfinite(examples.stack_training_rows()[0]).all()


def test_accounting_negatives_raise_error_with_line_number(tmp_path):
    (tmp_path / "a.csv").write_text("a,b,class\n1.5,(2.5),x\n2.5,3.5-,y\n3.5,1.5,x\n4.5,(1.5),y\n")
    with pytest.raises(StationError, match=r'line 2: "\(2\.5\)"'):
        read_table_examples(tmp_path / "a.csv")
