"""A node whose books are closed, archived and exported, with its ledger in SQLite or in PostgreSQL."""

import csv
import sqlite3
import subprocess
import time
from contextlib import closing

from integration_case import IntegrationCase, from_now, holdfast
from postgres_server import PostgresServer


def moment():
    """Later than all that has been answered, and earlier than all that is sent next."""
    time.sleep(0.003)
    now = from_now()
    time.sleep(0.003)
    return now


class BooksCase(IntegrationCase):
    database = None
    ledger_flags = ()

    def setUp(self):
        super().setUp()
        self.files = self.folder / "archive"

    def use_postgres(self):
        self.database = self.enterContext(PostgresServer(self.reserve_port()))
        self.ledger_flags = ("--ledger", self.database.url)

    def open_shop(self, config="", **options):
        self.node = self.start(config, *self.ledger_flags, **options)
        return self.node

    def sell(self, reservation, quantity=1, shipped_at=None, **fields):
        self.node.reserve(reservation, "MUG", quantity, state="paid", **fields)
        self.node.step(reservation, "ship", at=shipped_at)

    def sql(self, query, **values):
        """The rows, as text."""
        if not self.database:
            with closing(sqlite3.connect(self.node.data / "ledger.db")) as ledger:
                return ["|".join("" if each is None else str(each) for each in row)
                        for row in ledger.execute(query, values)]
        options = [f"--set={name}={value}" for name, value in {"ON_ERROR_STOP": 1, **values}.items()]
        return subprocess.check_output(["psql", "-AtX", *options, self.database.url], input=query,
                                       text=True).splitlines()

    def archive_command(self, before=None, to=None):
        return ("archive", "--url", self.node.url, "--before", before or moment(), "--to", to or self.files)

    def audit_command(self):
        return ("audit", "--data", self.node.data, *self.ledger_flags, "--archive", self.files)

    def run_well(self, *arguments):
        done = holdfast(*arguments)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def assert_fails(self, arguments, cause):
        done = holdfast(*arguments)
        self.assertNotEqual(done.returncode, 0, done.stdout)
        self.assertRegex(done.stdout + done.stderr, cause)

    def archive(self, before=None):
        self.run_well(*self.archive_command(before))

    def exported(self, columns, *arguments):
        rows = csv.DictReader(self.run_well("export", "--url", self.node.url, *arguments).splitlines())
        return ["|".join(row[column] for column in columns.split()) for row in rows]

    def assert_one_history(self):
        self.run_well(*self.audit_command()[:-2])
        self.run_well(*self.audit_command())
        self.assertEqual(self.node.call("POST", "/v1/reconciliation")["differences"], [])
        self.assertEqual(
            self.sql("""SELECT sku, warehouse,
                sum(CASE 'outside' WHEN source THEN quantity WHEN target THEN -quantity ELSE 0 END),
                sum(CASE 'paid' WHEN target THEN quantity WHEN source THEN -quantity ELSE 0 END)
                FROM movements GROUP BY 1, 2 ORDER BY 1, 2"""),
            self.sql("SELECT sku, warehouse, on_hand, paid FROM stock_levels ORDER BY 1, 2"))
