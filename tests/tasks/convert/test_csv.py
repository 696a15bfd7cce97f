import pytest

from tests.tasks.convert.reading import conversion, lines

ROWS = ["Port: Ghent; Ships: 10", "Port: Le Havre; Ships: 7"]


@pytest.mark.parametrize(
    "text",
    [
        "Port,Ships\nGhent,10\nLe Havre,7\n",
        "Port;Ships\r\nGhent;10\r\nLe Havre;7",
        "Port\tShips\rGhent\t10\rLe Havre\t7",
        "\ufeffsep=|\nPort|Ships\nGhent|10\nLe Havre|7\n",
        '"Port", "Ships",,\n\n"Ghent", "10",,\n,,,\n"Le\nHavre", "7",,\n',
    ],
)
def test_each_value_stands_with_its_header(text):
    assert lines(text, "text/csv") == ROWS


def test_a_title_above_the_header_is_no_header():
    assert lines("Traffic,\n\nPort,Ships\nGhent,10\nLe Havre,7", "text/csv") == ["Traffic", *ROWS]


def test_values_stay_as_they_were_written():
    assert lines("Day;Price;Code\n01/02/2024;1.234,50;007", "text/csv") == [
        "Day: 01/02/2024; Price: 1.234,50; Code: 007"
    ]


def test_a_first_row_of_figures_is_data_but_years_are_headers():
    assert lines("Ghent,10\nLe Havre,7", "text/csv") == ["Ghent; 10", "Le Havre; 7"]
    assert lines("Port,2024\nGhent,10", "text/csv") == ["Port: Ghent; 2024: 10"]


def test_a_quotation_mark_may_open_a_value_between_tabs():
    text = 'Name\tNote\nLock\t"Big" one\nQuay\tsmall'
    assert lines(text, None, "a.tsv") == ['Name: Lock; Note: "Big" one', "Name: Quay; Note: small"]


def test_an_unclosed_quotation_mark_is_named():
    result = conversion('Port,Ships\n"Ghent,10\nLe Havre,7\n', "text/csv")
    assert result.outcome == "unreadable"
    assert "Ghent" in result.detail


def test_a_row_of_group_names_stands_over_the_columns_own():
    text = ",Ships,,Cargo,\nPort,In,Out,In,Out\nGhent,10,9,80,70\nBrest,4,3,20,10"
    assert (
        lines(text, "text/csv")[0] == "Port: Ghent; Ships In: 10; Ships Out: 9; Cargo In: 80; Cargo Out: 70"
    )
