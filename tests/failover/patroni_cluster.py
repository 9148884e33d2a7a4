"""Three PostgreSQL servers under Patroni and etcd, on loopback, with the settings of deploy/patroni."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil
import psycopg2

from integration_case import ROOT, environment
from served_node import PATIENCE_S, wait_for

# scripts/test unpacks etcd and Patroni there.
TOOLS = ROOT / "build/tools"
POLL_S = 0.25
FAILOVER_PATIENCE_S = 120
PASSWORD = "for-the-test"
# PostgreSQL refuses to run as root.
AS_OWNER = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}


def unused_addresses(count):
    """Below the ports that the system hands out, so that no other test's connection takes one meanwhile."""
    ports = iter(range(20_000 + os.getpid() % 500 * 20, 32_768))
    found = []
    while len(found) < count:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", next(ports)))
            found.append("%s:%d" % probe.getsockname())
    return found


class Member:
    """One Patroni, and the PostgreSQL that it runs."""

    def __init__(self, folder, name, etcd, api, address):
        self.name, self.api, self.address = name, api, address
        self._data = folder / name
        self.log = folder / f"{name}.log"
        variables = {
            "NAME": name, "ETCD3_HOSTS": etcd, "RESTAPI_LISTEN": api, "RESTAPI_CONNECT_ADDRESS": api,
            "POSTGRESQL_LISTEN": address, "POSTGRESQL_CONNECT_ADDRESS": address,
            "POSTGRESQL_DATA_DIR": self._data, "POSTGRESQL_PGPASS": folder / f"{name}.pgpass",
            "POSTGRESQL_BIN_DIR": subprocess.check_output(["pg_config", "--bindir"], text=True).strip(),
            "SUPERUSER_PASSWORD": PASSWORD, "REPLICATION_PASSWORD": PASSWORD}
        with self.log.open("wb") as log:
            self._patroni = subprocess.Popen(
                ["/usr/bin/python3", "-m", "patroni", "patroni.yml"], cwd=folder, stdout=log, stderr=log,
                env={"HOME": folder, "LC_ALL": "C.UTF-8"} | {f"PATRONI_{k}": v for k, v in variables.items()},
                **AS_OWNER)

    def is_(self, role):
        """`role` is one of Patroni's health checks, such as "primary" or "synchronous"."""
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://{self.api}/{role}", timeout=PATIENCE_S) as answer:
                return json.load(answer)["state"] == "running"
        except OSError:
            return False

    def query(self, statement):
        url = f"postgresql://postgres:{PASSWORD}@{self.address}/postgres"
        with contextlib.closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
            connection.autocommit = True
            cursor.execute(statement)
            return cursor.description and cursor.fetchall()

    def hold_back_replication(self):
        """From now on, no standby gets what this primary commits."""
        for pid, in self.query("SELECT pid FROM pg_stat_replication"):
            psutil.Process(pid).suspend()

    def kill(self):
        """All at once, so that Patroni can neither restart PostgreSQL nor give its lease back."""
        if self._patroni.poll() is not None:
            return
        parents = [psutil.Process(self._patroni.pid)]
        parents[0].suspend()
        lock_file = []
        with contextlib.suppress(FileNotFoundError, IndexError, psutil.NoSuchProcess):
            lock_file = (self._data / "postmaster.pid").read_text().splitlines()
            parents.append(psutil.Process(int(lock_file[0])))
            parents[1].suspend()
        for process in parents + [child for parent in parents for child in parent.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self._patroni.wait()
        # The seventh line names a segment of shared memory, which would outlive the test.
        for line in lock_file[6:7]:
            subprocess.run(["ipcrm", "--shmem-id", *line.split()[1:]], capture_output=True)


class PatroniCluster(contextlib.ExitStack):
    """Once entered, it has a primary, a synchronous standby, another standby, and an empty database."""

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    def _start(self):
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="holdfast-")))
        # The checkout may be closed to the user that runs them.
        shutil.copytree(TOOLS / "patroni", folder / "patroni")
        shutil.copy(ROOT / "deploy/patroni/patroni.yml", folder)
        with (folder / "patroni.yml").open("a") as settings:
            # This goes on from the section `postgresql`, and keeps the servers' files inside the folder.
            settings.write("  parameters: {unix_socket_directories: ., dynamic_shared_memory_type: mmap}\n"
                           "  basebackup: [no-sync, {checkpoint: fast}]\n")
        if AS_OWNER:
            shutil.chown(folder, "postgres")

        etcd, etcd_peers, *addresses = unused_addresses(8)
        self._start_etcd(folder, f"http://{etcd}", f"http://{etcd_peers}")
        self.members = []
        for name in ("db1", "db2", "db3"):
            self.members.append(Member(folder, name, etcd, addresses.pop(), addresses.pop()))
            self.callback(self.members[-1].kill)
        self.await_role("synchronous")
        self.await_role("asynchronous")
        primary = self.await_role("primary")
        primary.query(f"CREATE ROLE holdfast LOGIN PASSWORD '{PASSWORD}'")
        primary.query("CREATE DATABASE holdfast OWNER holdfast")
        # libpq gives up at the first server that lacks the database, though it is a standby.
        wait_for(lambda: all(each.query("SELECT 1 FROM pg_database WHERE datname = 'holdfast'")
                             for each in self.members), lambda: "a standby lacks the database")
        hosts = ",".join(member.address for member in self.members)
        self.url = f"postgresql://holdfast:{PASSWORD}@{hosts}/holdfast"

    def _start_etcd(self, folder, clients, peers):
        with (folder / "etcd.log").open("wb") as log:
            etcd = subprocess.Popen(
                [TOOLS / "etcd", "--data-dir", folder / "etcd", "--initial-cluster", f"default={peers}",
                 "--listen-client-urls", clients, "--advertise-client-urls", clients,
                 "--listen-peer-urls", peers, "--initial-advertise-peer-urls", peers],
                stdout=log, stderr=log, env=environment())
        self.callback(etcd.wait)
        self.callback(etcd.kill)
        said = (folder / "etcd.log").read_text
        wait_for(lambda: "serving insecure client requests" in said(), said)

    def await_role(self, role):
        def logs():
            return "".join(f"\n{each.name}:\n{each.log.read_text()[-3000:]}" for each in self.members)

        def find():
            # Each question costs Patroni a query.
            time.sleep(POLL_S)
            return next((each for each in self.members if each.is_(role)), None)

        return wait_for(find, lambda: f"no member is {role}{logs()}", FAILOVER_PATIENCE_S)
