import pandas as pd

from pegboard.terminal import note, print_table


def test_markup_and_escape_codes_stay_text(capsys):
    print_table(
        pd.DataFrame({"[b]name": ["[red]x[/red]", ":smile:", "a\x1b[2Jb"], "n": [1, 22, 3]})
    )
    note("c\x1b]0;title\x07")
    out, err = capsys.readouterr()
    assert out.split() == ["[b]name", "n", "[red]x[/red]", "1", ":smile:", "22", r"a\x1b[2Jb", "3"]
    assert err == "c\\x1b]0;title\\x07\n"


def test_columns_line_up_alike_from_a_frame_and_from_lists(capsys):
    columns = {"name": ["山田", "Al", None], "n": [1, 22, 3], "mean": [0.5, float("nan"), 12.0]}
    expected = "name   n   mean\n山田   1   0.50\nAl    22\n       3  12.00\n"
    for table in (columns, pd.DataFrame(columns)):
        print_table(table)
        assert capsys.readouterr().out == expected
