def test_a_policy_is_checked_previewed_and_published(cli, tmp_path):
    cli("bank", "init", tmp_path)
    assert cli("bank", "apply", tmp_path / "bank.toml").code == 0
    file = tmp_path / "loans.md"
    file.write_text("# Loans\n\n## 1.1 Limit\nUp to 90% may be borrowed.\n")

    (clause,) = cli("policies", "check", file, "--json").json["clauses"]
    assert (clause["number"], clause["text"]) == ("1.1", "Up to 90% may be borrowed.")
    assert "1.1 Limit" in cli("policies", "check", file).out

    refused = cli("policies", "publish", file, "--id", "loans")
    assert "No product uses a policy called loans" in refused.err

    file = tmp_path / "policy.md"
    file.write_text(file.read_text() + "\n## 9.1 Loans\nUp to 90% may be borrowed.\n")
    publish = ("policies", "publish", file, "--id", "deposit-policy", "--json")
    states = [cli(*publish, *more).json["state"] for more in (["--preview"], [], [])]
    assert states == ["previewed", "published", "unchanged"]


def test_a_missing_file_is_named(cli, tmp_path):
    ran = cli("policies", "check", tmp_path / "absent.md")
    assert ran.code == 1
    assert "cannot be read" in ran.err


def test_publishing_warns_of_text_under_no_number(cli, tmp_path):
    cli("bank", "init", tmp_path)
    cli("bank", "apply", tmp_path / "bank.toml")
    file = tmp_path / "policy.md"
    title, _, clauses = file.read_text().partition("\n#")
    file.write_text(f"{title}\n\nFees apply.\n\n#{clauses}")
    ran = cli("policies", "publish", file, "--id", "deposit-policy", "--preview")
    assert "Under no number, so never cited:" in ran.out
    assert "Fees apply." in ran.out
