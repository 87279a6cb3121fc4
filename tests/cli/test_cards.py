import subprocess
import sys

import pytest

CARD = """\
Heron Bank w.e.f. 17 March 2031
Tenure,Below Rs 3 crore,,,Rs 3 crore and above
,General,Senior,Super senior,General
7 days to 45 days,NA,NA,NA,4.00
46 days to less than 1 year,5.5,6,6,5.60
1 year to 2 years,6.5,7,7.25,6.60
444 days,7.125,7.625,7.875,NA
Tax saver (5 years),6.25,6.75,6.75,NA
"""
FLAWED = "Tenure,Rate\n7 to 45 days,3\n60 to 180 days,4\n150 to 364 days,5\n365 to 730 days,65\n"


@pytest.fixture
def save(tmp_path):
    def write(text):
        (file := tmp_path / "card.csv").write_text(text)
        return file

    return write


@pytest.fixture
def rate(cli, save):
    def ask(text, flags):
        return cli("cards", "rate", save(text), "--start", "2031-04-01", *flags.split(), "--json")

    return ask


def test_check_shows_the_slabs(cli, save):
    ran = cli("cards", "check", save(CARD))
    assert ran.code == 0
    lines = [" ".join(line.split()) for line in ran.out.splitlines()]
    assert "Effective from: 2031-03-17" in lines
    assert "6 1 year to 2 years under 30,000,000 callable 6.50 7.00 7.25" in lines
    assert lines[-1] == "7 slabs, 0 errors, 0 warnings"


def test_check_exits_1_and_lists_every_error(cli, save):
    ran = cli("cards", "check", save(FLAWED), "--json")
    assert ran.code == 1
    assert [(problem["severity"], problem["rows"]) for problem in ran.json["problems"]] == [
        ("error", [2, 3]),
        ("error", [3, 4]),
        ("error", [5]),
    ]
    assert ran.json["slabs"][0]["general"] == "3.00"


def test_check_names_a_missing_file(cli, tmp_path):
    ran = cli("cards", "check", tmp_path / "absent.csv")
    assert (ran.code, "absent.csv cannot be read" in ran.err) == (1, True)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--tenure 1y", "6.50"),
        ("--tenure 364d --senior", "6.00"),
        ("--tenure 2y --super-senior", "7.25"),
        ("--tenure 444d", "7.125"),
        ("--tenure 1y --amount 2,99,99,999", "6.50"),
        ("--tenure 1y --amount 3,00,00,000", "6.60"),
        ("--tenure 5y --scheme tax_saver", "6.25"),
    ],
)
def test_rate(rate, flags, expected):
    assert rate(CARD, flags).json["rate"] == expected


@pytest.mark.parametrize(
    ("card", "flags", "code", "cause"),
    [
        (CARD, "--tenure 5y", "tenure_not_offered", "Nearest: 2 years."),
        (CARD, "--tenure 1y --scheme non_callable", "tenure_not_offered", "callable or tax_saver"),
        (CARD, "--tenure 30d", "amount_not_offered", "30,000,000 or more"),
        (CARD, "--tenure 1y --senior --amount 50000000", "no_senior_rate", "6.60%"),
        (FLAWED, "--tenure 50d", "tenure_not_offered", "Nearest: 45 days and 60 days."),
        (FLAWED, "--tenure 160d", "card_has_errors", "Rows 3, 4"),
        (FLAWED, "--tenure 400d", "card_has_errors", "65.00% is implausible"),
        (FLAWED + "Festive,7", "--tenure 30d", "card_has_errors", "--skip-row 6"),
        ("Term,Gold,Jade\n1 year,6,7", "--tenure 1y", "choice_needed", "column C (Jade)"),
    ],
)
def test_rate_refuses_rather_than_guesses(rate, card, flags, code, cause):
    ran = rate(card, flags)
    assert (ran.code, ran.json["error"]["code"]) == (1, code)
    assert cause in ran.err


def test_an_error_elsewhere_does_not_stop_a_look_up(rate):
    assert rate(FLAWED, "--tenure 100d").json["rate"] == "4.00"


def test_rate_takes_choices_and_shows_the_warnings_that_touch_it(rate):
    card = "Term,Gold,Jade\n7 to 99 days,4,5\n100 to < 1 year,6,7"
    assert rate(card, "--tenure 7d --column C").json["warnings"] == [
        "Left out as not chosen: column B (Gold)."
    ]
    answer = rate(card, "--tenure 100d --column C").json
    assert answer["rate"] == "7.00"
    assert "100 has no unit" in answer["warnings"][1]


def test_a_csv_card_loads_no_slow_library(save):
    script = (
        "import atexit, sys; from fd_advisor.cli.main import main\n"
        "slow = {'selectolax', 'babel', 'sqlalchemy', 'temporalio', 'lark'}\n"
        "atexit.register(lambda: print(sorted(slow & set(sys.modules)))); main()"
    )
    arguments = ["cards", "rate", save(CARD), "--tenure", "1y"]
    ran = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert ran.stdout == '6.50% (row 6, "1 year to 2 years", under 30,000,000)\n[]\n'
