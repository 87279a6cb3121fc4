"""Which deployment an operating command looks at. Finding out creates no data folder."""

from pathlib import Path

from fd_advisor.cli.stack.data_folder import DataFolder, read_json
from fd_advisor.runtime.settings import load_settings
from fd_advisor.runtime.target import Target


def target_of(data_dir: Path | None) -> Target:
    """The configured servers; or else the data folder of `up`."""
    settings = load_settings()
    if data_dir is None and settings.database_url is not None:
        return Target(settings)
    folder = DataFolder(data_dir or settings.data_dir)
    folder.require_record()
    address = read_json(folder.connection_file).get("temporal")
    return Target(folder.settings(settings), embedded=True, own_temporal=address)
