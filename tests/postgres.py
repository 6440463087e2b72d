"""A real PostgreSQL server on loopback, from Debian's package."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

PASSWORD = "s3cr:t@p/ss#w?rd"


class PostgresServer:
    def __init__(self):
        self._bin_directory = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
        if self._bin_directory is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
        # The server refuses to run as root, and another user cannot access pytest's directories.
        self._user_options = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}
        self._directory = Path(tempfile.mkdtemp(prefix="buzzline-postgres-"))
        (self._directory / "password").write_text(PASSWORD)
        if self._user_options:
            for path in (self._directory, self._directory / "password"):
                shutil.chown(path, "postgres")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._run_program(
            "initdb", "-U", "qa", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N"
        )
        self.is_running = False

    def start(self):
        if not self.is_running:
            # Without fsync, only a crash of the machine loses what was committed.
            options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off -c shared_buffers=16MB"
            self._run_program("pg_ctl", "start", "-w", "-t", "120", "-l", "log", "-o", options)
            self.is_running = True

    def stop(self):
        """Stop the server immediately, which simulates a crash."""
        if self.is_running:
            self._run_program("pg_ctl", "stop", "-w", "-m", "immediate")
            self.is_running = False

    def create_database(self):
        """Create a database, and return its URL including the password."""
        self.start()
        name = f"plant_{secrets.token_hex(4)}"
        self._run_program("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "qa", name)
        return f"postgresql://qa:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def close(self):
        self.stop()
        shutil.rmtree(self._directory)

    def _run_program(self, program, *arguments):
        environment = {"PGDATA": str(self._directory / "data"), "PGPASSWORD": PASSWORD}
        command = [self._bin_directory / program, *arguments]
        subprocess.run(
            command, check=True, cwd=self._directory, env=environment, stdout=subprocess.DEVNULL, **self._user_options
        )


@pytest.fixture(scope="session")
def postgres():
    server = PostgresServer()
    yield server
    server.close()
