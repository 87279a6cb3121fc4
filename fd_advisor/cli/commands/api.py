"""fd-advisor api"""

from contextlib import closing
from typing import Annotated

import structlog
import typer

from api.app import create_app
from api.server import listen, serving
from fd_advisor.access.audit_key import require_own_key
from fd_advisor.cli.lifetime import forever, run_until_stopped
from fd_advisor.cli.output import AsJson, print_json
from fd_advisor.runtime.dispatcher import Dispatcher
from fd_advisor.runtime.logs import configure_logs
from fd_advisor.runtime.production import refuse_demo_keys, require_settings
from fd_advisor.runtime.settings import load_settings
from fd_advisor.runtime.telemetry import serving_metrics
from fd_advisor.runtime.temporal import connect
from fd_advisor.runtime.wiring import open_services


def command(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    as_json: AsJson = False,
) -> None:
    settings = load_settings()
    require_settings(settings, calls_out=False)
    configure_logs(settings.log_level or "info")

    async def serve() -> None:
        with (
            open_services(settings) as services,
            closing(listen(host, port)) as listener,
            serving_metrics(services.storage, settings) as metrics,
        ):
            require_own_key(services.storage.database, services.storage.audit)
            refuse_demo_keys(services)
            client = await connect(settings, lazy=True)
            app = create_app(services, settings, client)
            async with Dispatcher(client, services, settings).running(), serving(app, listener):
                url = f"http://{host}:{listener.getsockname()[1]}"
                structlog.get_logger().info("api_ready", url=url)
                if as_json:
                    print_json({"url": url, "metrics": metrics})
                await forever()

    run_until_stopped(serve)
