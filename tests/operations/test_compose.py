"""deploy/compose.yaml, as Compose itself reads it. That needs no container engine."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from fd_advisor.cli.stack import conda
from fd_advisor.runtime.settings import load_settings

SECRET = 'pa$word${x} #"@:/'


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    prefix = load_settings().cache_dir / "compose"
    conda.install("docker-compose>=2.30", prefix)
    folder = tmp_path_factory.mktemp("compose")
    for name in ("compose.yaml", "env.example"):
        shutil.copy(Path(__file__).parents[2] / "deploy" / name, folder)
    example = (folder / "env.example").read_text()
    (folder / ".env").write_text(example.replace("''", f"'{SECRET}'"))
    (folder / "settings.env").write_text(f"FD_ADVISOR_CORE_TOKEN={SECRET}\n")
    (folder / "temporal-ui.env").write_text(f"TEMPORAL_AUTH_CLIENT_SECRET={SECRET}\n")
    command = [prefix / "bin" / "docker-compose", "config", "--format", "json"]
    printed = subprocess.check_output(command, cwd=folder, env={}, text=True)
    # It prints a file that can be read again, so each `$` is doubled.
    return json.loads(printed.replace("$$", "$"))["services"]


@pytest.mark.parametrize(
    ("service", "name"),
    [
        ("worker", "FD_ADVISOR_CORE_TOKEN"),
        ("worker", "FD_ADVISOR_AUDIT_KEY"),
        ("api", "PGPASSWORD"),
        ("postgres", "RECORD_PASSWORD"),
        ("temporal-ui", "TEMPORAL_AUTH_CLIENT_SECRET"),
    ],
)
def test_a_secret_arrives_as_it_was_written(services, service, name):
    assert services[service]["environment"][name] == SECRET


def test_temporal_starts_with_shards_to_grow_into(services):
    assert services["temporal"]["environment"]["NUM_HISTORY_SHARDS"] == "512"


@pytest.mark.parametrize("service", ["api", "worker", "migrate", "temporal-ui"])
def test_each_client_can_read_a_private_authority(services, service):
    mounts = {each["target"]: each for each in services[service]["volumes"]}
    assert mounts["/certificates"]["read_only"] is True
