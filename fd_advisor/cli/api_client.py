"""The commands' side of the HTTP API."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import httpx

from fd_advisor.cli.stack.data_folder import DataFolder, read_json
from fd_advisor.platform.addresses import is_on_this_machine
from fd_advisor.platform.certificates import certificate_problem, require_readable_authorities
from fd_advisor.platform.errors import AdvisorError
from fd_advisor.runtime.settings import load_settings

Json = dict[str, Any]


class ServerUnreachable(AdvisorError):
    pass


class ServerRefused(AdvisorError):
    def __init__(self, response: httpx.Response) -> None:
        is_problem = response.headers.get("content-type") == "application/problem+json"
        problem = response.json() if is_problem else {}
        super().__init__(problem.get("detail", f"The server answered {response.status_code}."))
        self._code: str = problem.get("type", "server_refused").rpartition(":")[2]

    @property
    def code(self) -> str:
        return self._code


class ApiClient:
    def __init__(self, url: str, key: str) -> None:
        require_readable_authorities()
        # A proxy in the environment is not meant for a server on this machine.
        self._http = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"},
            timeout=30,
            verify=httpx.create_ssl_context(),
            trust_env=not is_on_this_machine(url),
        )

    @classmethod
    def find(cls, data_dir: Path | None, role: str) -> Self:
        """FD_ADVISOR_URL, or else the stack that runs in the data folder."""
        settings = load_settings()
        key = settings.api_key.get_secret_value() if settings.api_key else None
        if settings.url and data_dir is None:
            if key is None:
                raise ServerUnreachable("FD_ADVISOR_URL is set, so set FD_ADVISOR_API_KEY too.")
            return cls(settings.url, key)
        folder = DataFolder(data_dir or settings.data_dir)
        connection = read_json(folder.connection_file)
        if not connection:
            raise ServerUnreachable(
                f"No stack is running in {folder.path}. Start one with `fd-advisor up --demo`, "
                "or set FD_ADVISOR_URL and FD_ADVISOR_API_KEY."
            )
        return cls(connection["url"], key or connection["keys"][role])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def send(self, method: str, path: str, body: Json | None = None, *, wait: int = 0) -> Json:
        headers = {"Prefer": f"wait={wait}"} if wait else {}
        try:
            response = self._http.request(method, path, json=body, headers=headers)
        except httpx.TransportError as error:
            problem = certificate_problem(error)
            raise ServerUnreachable(
                f"{self._http.base_url} did not answer ({error}).",
                problems=[problem] if problem else [],
            ) from None
        if not response.is_success:
            raise ServerRefused(response)
        document: Json = response.json()
        return document

    def ask(self, request: Json, on_progress: Callable[[Json], object]) -> Json:
        job = self.send("POST", "/v1/jobs", request)
        while not job["ended_at"]:
            on_progress(job)
            job = self.send("GET", f"/v1/jobs/{job['id']}", wait=1)
        return job
