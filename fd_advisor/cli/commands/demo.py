"""fd-advisor demo"""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from fd_advisor.cli.lifetime import run_until_stopped
from fd_advisor.cli.output import AsJson, console, print_json
from fd_advisor.cli.stack.data_folder import DataFolder
from fd_advisor.cli.stack.dev_server import DevServer
from fd_advisor.cli.stack.embedded import embedded_stack
from fd_advisor.cli.stack.temporal_cli import find_temporal_cli
from fd_advisor.cli.story import play_story
from fd_advisor.runtime.logs import configure_logs
from fd_advisor.runtime.settings import load_settings


def command(as_json: AsJson = False) -> None:
    # The story asks no policy question, so the embedding model is not fetched for it.
    settings = load_settings().model_copy(update={"warm_policy_index": False})
    configure_logs(settings.log_level or "warning")
    program = find_temporal_cli(settings)

    async def play() -> None:
        console(stderr=True).print("Starting Temporal, a worker and the API ...", style="dim")
        with TemporaryDirectory(prefix="fd-advisor-demo-") as temporary:
            folder = DataFolder(Path(temporary))
            temporal = DevServer(program, folder.path)
            async with embedded_stack(folder, temporal, settings, port=0, demo=True) as connection:
                record = await asyncio.to_thread(play_story, connection, quietly=as_json)
        if as_json:
            print_json(record)
        else:
            console().print("\nTo ask your own questions, run: fd-advisor up --demo")

    run_until_stopped(play)
