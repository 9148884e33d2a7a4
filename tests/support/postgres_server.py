"""A PostgreSQL of the test's own, on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from served_node import wait_for


class PostgresServer:
    def __init__(self, port):
        self.url = f"postgresql://postgres@127.0.0.1:{port}/postgres"
        self._port = port
        self._folder = Path(tempfile.mkdtemp(prefix="holdfast-postgres-"))
        self._tools = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
        self._process = None
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)

    def __enter__(self):
        subprocess.run([self._tools / "initdb", "--no-sync", "--auth=trust", "--username=postgres",
                        "--encoding=UTF8", "--locale=C", "--wal-segsize=1", self._folder / "data"],
                       user=self._user, cwd="/", check=True, stdout=subprocess.DEVNULL)
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        log = self._folder / "log"
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                [self._tools / "postgres", "-D", self._folder / "data", "-p", str(self._port),
                 "--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--shared_buffers=16MB",
                 "--fsync=off", "--lc_messages=C"], user=self._user, cwd="/", stdout=output, stderr=output)
        wait_for(lambda: "is ready to accept" in log.read_text(), log.read_text)

    def crash(self):
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()
