"""fd-advisor api"""

from contextlib import closing
from typing import Annotated

import structlog
import typer

from api.app import create_app
from api.server import listen, serving
from cli.lifetime import forever, run_until_stopped
from cli.output import AsJson, print_json
from fd_advisor.services.audit_key import require_own_key
from runtime.dispatcher import Dispatcher
from runtime.logs import configure_logs
from runtime.production import refuse_demo_keys, require_settings
from runtime.settings import load_settings
from runtime.telemetry import serving_metrics
from runtime.temporal import connect
from runtime.wiring import open_services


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
            serving_metrics(services.record, settings) as metrics,
        ):
            require_own_key(services.record.database, services.record.audit)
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
