"""Holds deploy/ and the operator's pages to the code."""

import re
import tomllib
from pathlib import Path
from typing import get_args

import httpx
import pytest
import yaml
from pydantic import TypeAdapter

from fd_advisor.backoffice.reconciliation_messages import DifferenceKind
from fd_advisor.runtime.console import ConsoleSettings
from fd_advisor.runtime.doctor.configuration import variable_names
from fd_advisor.runtime.production import missing_settings
from fd_advisor.runtime.settings import load_settings
from fd_advisor.runtime.telemetry import serving_metrics
from fd_advisor.runtime.wiring import open_services
from tests.operations.helpers import payload_key
from tests.support.deployment import AUDIT_KEY, settings_for

ROOT = Path(__file__).parents[2]
OPERATIONS, SETTINGS = (ROOT / "docs" / name for name in ("operations.md", "settings.md"))
DEPLOY = ROOT / "deploy"


def named(pattern, *files):
    return [name for file in files for name in re.findall(pattern, file.read_text(), re.MULTILINE)]


def test_every_setting_has_one_row():
    assert sorted(named(r"^\| `([A-Z_]+)` \|", SETTINGS)) == sorted(variable_names())


def test_each_default_is_the_real_one():
    stated = dict(named(r"^\| `([A-Z_]+)` \| (?:`([^`]+)` )?\|", SETTINGS))
    compared = 0
    for kind in (type(load_settings()), ConsoleSettings):
        for name, field in kind.model_fields.items():
            if field.default_factory is None and field.default != ():
                variable = field.validation_alias or f"{kind.model_config['env_prefix']}{name}"
                text = stated[variable.upper()]
                value = TypeAdapter(field.annotation).validate_python(text or None)
                assert value == field.default, variable
                compared += 1
    assert compared == len(stated)


def test_deploy_and_the_manual_name_only_real_settings():
    files = [each for each in DEPLOY.iterdir() if each.is_file() and not each.name.endswith(".env")]
    used = set(named(r"FD_ADVISOR_[A-Z_]+", OPERATIONS, SETTINGS, *files))
    assert used - set(variable_names()) == set()


def test_the_example_filled_in_gives_compose_all_that_a_worker_needs(monkeypatch):
    compose = DEPLOY / "compose.yaml"
    blanks = dict.fromkeys(named(r"^(\w+)=''$", DEPLOY / "env.example"), AUDIT_KEY)
    assert set(named(r"\$\{(\w+):\?", compose)) == set(blanks)

    given = blanks | {"FD_ADVISOR_PAYLOAD_KEYS": payload_key("k1"), "FD_ADVISOR_BOOKING": "staff"}
    text = re.sub(r"\$\{(\w+):[?-](.*?)}", lambda m: given.get(m[1], m[2]), compose.read_text())
    for name, value in yaml.safe_load(text)["services"]["worker"]["environment"].items():
        monkeypatch.setenv(name, str(value))
    settings = load_settings()
    assert list(missing_settings(settings)) == []
    assert set(named(r"port: (\d+)", DEPLOY / "prometheus.yaml")) == {str(settings.metrics_port)}


def test_the_image_is_built_from_all_that_the_wheel_needs_and_no_more():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packed = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    needed = {*packed, project["project"]["readme"], "pyproject.toml", "requirements.txt"}
    assert set(named(r"^!(.+)", ROOT / ".dockerignore")) == needed


@pytest.fixture(scope="module")
def served(databases):
    """The name of every metric that a process serves."""
    url = databases.sqlite()
    settings = settings_for(url, metrics_port=0)
    with open_services(settings) as services, serving_metrics(services.storage, settings) as at:
        return set(re.findall(r"# TYPE (fd_advisor_\w+)", httpx.get(at, trust_env=False).text))


def test_every_metric_is_described_and_the_alerts_use_real_ones(served):
    assert set(named(r"`(fd_advisor_\w+)`", OPERATIONS)) == served
    used = named(r"fd_advisor_\w+", DEPLOY / "alerts.yaml")
    assert {name.removesuffix("_bucket") for name in used} - served == set()
    jobs = named(r"job_name: (\S+)", DEPLOY / "prometheus.yaml")
    assert named(r'job="(.+?)"', DEPLOY / "alerts.yaml") == jobs


def test_every_alert_has_a_section_and_a_case_in_which_it_fires():
    alerts = named(r"- alert: (\w+)", DEPLOY / "alerts.yaml")
    assert alerts == named(r"^### (\w+)", OPERATIONS)
    assert set(alerts) == set(named(r'alertname="(\w+)"', DEPLOY / "alerts.test.yaml"))


def test_every_kind_of_difference_is_described():
    section = OPERATIONS.read_text().partition("## reconcile")[2].partition("\n## ")[0]
    described = re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)
    assert sorted(described) == sorted(get_args(DifferenceKind))
