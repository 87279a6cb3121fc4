"""Two API processes and two workers, on a PostgreSQL and a Temporal server of their own."""

import os
import signal
import socket
import threading
import time
from base64 import b64encode
from contextlib import ExitStack, contextmanager, suppress

from fd_advisor.access.actors import OPERATOR
from fd_advisor.access.messages import Role
from fd_advisor.cli.stack.dev_server import LOOPBACK, DevServer
from fd_advisor.runtime.wiring import open_services
from tests.chaos.unreliable import TIMEOUT_SECONDS, UnreliableBank, UnreliableModel
from tests.support.deployment import AUDIT_KEY, load_demo_bank, settings_for
from tests.support.postgres import Postgres
from tests.support.processes import Process, clean_environment
from tests.support.waiting import eventually


class Supervised:
    """A command that is started again whenever it ends, as a container would be."""

    def __init__(self, arguments, environment, log):
        self.ready = None
        """What the command printed once it was up. None while it is down."""
        self.crashes = 0
        """How often it ended by itself after it had come up."""
        self._start = lambda: Process(*arguments, "--json", env=environment, log=log)
        self._may_start, self._closing = threading.Event(), False
        self._process, self._lock = None, threading.Lock()
        self._thread = threading.Thread(target=self._keep_running, daemon=True)

    def __enter__(self):
        self._may_start.set()
        self._thread.start()
        return self

    def __exit__(self, *_):
        with self._lock:
            self._closing = True
            if self._process:
                self._process.kill()
        self._may_start.set()
        self._thread.join()

    def wait_until_up(self):
        eventually(lambda: self.ready, "a process to start")

    @contextmanager
    def killed(self):
        self._may_start.clear()
        self.ready = None
        self._process.kill()
        try:
            yield
        finally:
            self._may_start.set()
        self.wait_until_up()

    def _keep_running(self):
        while self._may_start.wait():
            with self._lock:
                if self._closing:
                    return
                self._process = process = self._start()
            # It refuses to start while a server that it needs is down.
            with process, suppress(AssertionError):
                self.ready = process.ready()
                self.crashes += process.popen.wait() != -signal.SIGKILL
            self.ready = None
            time.sleep(0.2)


class Cluster(ExitStack):
    """The demo bank, running. Nothing fails until it is told to."""

    def __init__(self, background, temporal_cli, folder):
        """`folder` gets Temporal's database and each process's log."""
        super().__init__()
        self.folder = folder
        self._background = background
        self._temporal = DevServer(temporal_cli, folder)

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    def _start(self):
        self._temporal.launch()
        self.callback(self._temporal.stop)
        self.postgres = Postgres()
        self.callback(self.postgres.close)
        self.database_url = self.postgres.new_database()
        self.bank = self.enter_context(UnreliableBank())
        self.model = self.enter_context(UnreliableModel())
        self.services = self.enter_context(open_services(settings_for(self.database_url)))
        load_demo_bank(self.services)
        self._background.run(self._temporal.ready())

        environment = self._environment()
        self.apis, self.workers = (
            [
                self.enter_context(
                    Supervised(command, environment, self.folder / f"{name}-{n}.log")
                )
                for n in (1, 2)
            ]
            for name, command in (("api", ["api", "--port", 0]), ("worker", ["worker"]))
        )
        for process in (*self.apis, *self.workers):
            process.wait_until_up()

    def _environment(self):
        settings = {
            "database_url": self.database_url,
            "audit_key": AUDIT_KEY,
            "payload_keys": f"campaign:{b64encode(os.urandom(32)).decode()}",
            "booking": "http",
            "core_url": self.bank.url,
            "core_timeout_seconds": TIMEOUT_SECONDS,
            "use_model": True,
            "model_timeout_seconds": TIMEOUT_SECONDS,
            "model_rest_seconds": 1,  # Or one fault would spare the model most of the run.
            "warm_policy_index": False,  # Nobody asks about a policy.
        }
        return clean_environment(
            TEMPORAL_ADDRESS=self._temporal.address,
            **self.model.environment,
            **{f"FD_ADVISOR_{name.upper()}": value for name, value in settings.items()},
        )

    def key(self, role, name):
        return self.services.keys.create(OPERATOR, Role(role), name)[1]

    def urls(self):
        """Of the API processes that are up."""
        return [ready["url"] for api in self.apis if (ready := api.ready)]

    @contextmanager
    def temporal_killed(self):
        address = self._temporal.address
        os.kill(int((self.folder / "temporal.pid").read_text()), signal.SIGKILL)
        eventually(lambda: not self._temporal.is_running, "Temporal to die")
        with _kept_free(int(address.rpartition(":")[2])):
            yield
        # On the long-lived thread, because the server dies with the thread that starts it.
        self._background.run(self._temporal.ready())
        assert self._temporal.address == address, "another program took Temporal's port"

    @contextmanager
    def database_killed(self):
        self.postgres.kill()
        with _kept_free(self.postgres.port):
            yield
        self.postgres.start()


@contextmanager
def _kept_free(port):
    """Connections are refused meanwhile, and no other program is given the port."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        with suppress(OSError):  # The dead server's last thread may still have it.
            holder.bind((LOOPBACK, port))
        yield
