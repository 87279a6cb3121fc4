from importlib.metadata import version

import pytest

from fd_advisor.cli.stack.temporal_cli import TemporalCliMissing, find_temporal_cli
from fd_advisor.runtime.settings import Settings
from tests.support.cards import card_file
from tests.support.deployment import AUDIT_KEY


@pytest.fixture
def bank_file(cli, tmp_path):
    cli("bank", "init", tmp_path)
    return tmp_path / "bank.toml"


def test_keys_are_created_listed_and_revoked(cli):
    created = cli("keys", "create", "--role", "approver", "--name", "[red]Test", "--json").json
    listing = cli("keys", "list").out
    assert "[red]Test" in listing
    assert created["key"] not in listing
    assert cli("keys", "revoke", created["id"], "--json").json["revoked_at"]
    assert cli("keys", "revoke", created["id"]).code == 1


@pytest.mark.parametrize("command", ["audit verify", "keys list", "changes list", "campaign run"])
def test_a_mistyped_folder_is_refused_and_not_created(cli, tmp_path, command):
    folder = tmp_path / "mistyped"
    ran = cli(*command.split(), "--data-dir", folder)
    assert (ran.code, "holds no record" in ran.err, folder.exists()) == (1, True, False)


def test_the_release_is_printed(cli):
    assert cli("--version").out == f"fd-advisor {version('fd-advisor')}\n"


def test_outside_up_a_second_person_confirms(cli, monkeypatch, database_url, bank_file):
    monkeypatch.setenv("FD_ADVISOR_DATABASE_URL", database_url)
    monkeypatch.setenv("FD_ADVISOR_AUDIT_KEY", AUDIT_KEY)
    maker, checker = (
        cli("keys", "create", "--role", "admin", "--name", name).out.strip() for name in "AB"
    )
    assert "FD_ADVISOR_API_KEY" in cli("bank", "apply", bank_file).err

    monkeypatch.setenv("FD_ADVISOR_API_KEY", maker)
    change = cli("bank", "apply", bank_file, "--json").json
    assert change["id"] in cli("changes", "list").out
    assert "Someone other than" in cli("changes", "confirm", change["id"]).err

    monkeypatch.setenv("FD_ADVISOR_API_KEY", checker)
    assert "the first bank file" in cli("changes", "show", change["id"]).out
    assert "Published" in cli("changes", "confirm", change["id"]).out


def test_cards_are_published_listed_and_withdrawn(cli, bank_file, tmp_path):
    cli("bank", "apply", bank_file)
    card = tmp_path / "new.csv"
    card.write_bytes(card_file({"7 days to 10 years": "4.00"}))
    publish = ("cards", "publish", card, "--product", "fixed-deposit")
    assert "4.00" in cli(*publish, "--preview").out
    assert len(cli("cards", "list", "--json").json["items"]) == 1

    assert cli(*publish, "--json").json["published"][0]["version"] == 2
    assert (
        "No advice used it" in cli("cards", "withdraw", "fixed-deposit", 2, "--reason", "Typo").out
    )
    assert "Typo" in cli("cards", "list").out


def test_bad_and_missing_settings_are_named(cli, monkeypatch):
    assert "Set FD_ADVISOR_DATABASE_URL" in cli("worker").err
    assert "No stack is running" in cli("ask", "hi").err
    monkeypatch.setenv("FD_ADVISOR_THREADS", "many")
    assert "FD_ADVISOR_THREADS" in cli("api").err


def test_the_temporal_cli_is_found_in_the_setting_then_on_path_then_in_the_cache(
    tmp_path, monkeypatch
):
    chosen, on_path, cached = (
        tmp_path / each / "temporal" for each in ("own", "bin", "temporal/bin")
    )
    for program in (chosen, on_path, cached):
        program.parent.mkdir(parents=True)
        program.touch(0o755)
    (tmp_path / "temporal" / ".installed").touch()
    monkeypatch.setenv("PATH", str(on_path.parent))

    def find(setting=None):
        return find_temporal_cli(Settings(cache_dir=tmp_path, temporal_cli=setting))

    assert (find(chosen), find()) == (chosen, on_path)
    on_path.unlink()
    assert find() == cached
    with pytest.raises(TemporalCliMissing, match="not a program"):
        find(on_path)
