"""A connection to Neo4j: transactions, the write lock, and errors that name their cause.

All writers take one lock. Nearly every batch touches the same few hubs, so finer locks would queue just the same,
and with one lock there is no deadlock and no write that rests on a stale read.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

from kbbuilder.errors import DatabaseError, InputError, UnavailableError, UsageError, needing_extra
from kbbuilder.graph import migrations
from kbbuilder.graph.connection_errors import check_uri, unreachable
from kbbuilder.graph.runs import Journal
from kbbuilder.graph.transaction import ROOT, Transaction

P = ParamSpec("P")
T = TypeVar("T")

ATTEMPTS = 5
RETRY_SECONDS = 15
_CANNOT_WRITE = (".DatabaseUnavailable", ".TransactionCommitFailed", ".TransactionLogError", ".TransactionStartFailed")
_WOULD_WRITE = (".AccessMode", ".Forbidden")
_LOST_A_RACE = (".EntityNotFound", ".EquivalentSchemaRuleAlreadyExists", "AlreadyExists")


@dataclass(frozen=True)
class Login:
    uri: str
    username: str
    password: str | None = field(repr=False)
    database: str | None = None


class Database:
    def __init__(
        self, login: Login, *, migrate: bool = True, why_down: Callable[[], str | None] = lambda: None
    ) -> None:
        """Connect, and bring the schema up to date. `why_down` gives the cause of an outage, if it knows it."""
        self._why_down = why_down
        check_uri(login.uri)
        self.login = login
        self.journal: Journal | None = None
        """Of the run that the facts gained and lost are counted for."""
        with self._errors():
            self._driver = neo4j.GraphDatabase.driver(
                login.uri,
                auth=None if login.password is None else (login.username, login.password),
                telemetry_disabled=True,
                connection_timeout=15,
                max_transaction_retry_time=RETRY_SECONDS,
            )
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        try:
            with self._errors():
                migrations.check_server(self._driver.get_server_info().agent)
            if migrate:
                self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    def py2neo(self) -> Any:
        """A `py2neo.Graph` for admins' scripts. The scheme decides encryption and routing, as for the driver."""
        with needing_extra("py2neo"):
            import py2neo
        login = self.login
        # py2neo reads NEO4J_URI when it is imported, and would route by that scheme if nothing said otherwise.
        routing = login.uri.startswith("neo4j")
        try:
            return py2neo.Graph(login.uri, login.database, auth=(login.username, login.password or ""), routing=routing)
        except Exception as error:  # Its errors share no root.
            raise DatabaseError(f"py2neo cannot use Neo4j at {login.uri}: {error}") from error

    def cypher(self, query: str, parameters: Mapping[str, Any], *, write: bool) -> list[dict[str, Any]]:
        """A user's own query. Without `write`, the server refuses any change, and nothing is ever committed."""
        with self.session(default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session:
            try:
                # Only a query that commits by itself may hold CALL ... IN TRANSACTIONS.
                run = session.run if write else session.begin_transaction().run
                return [dict(record) for record in run(query, dict(parameters))]
            except Neo4jError as error:
                if write or not (error.code or "").endswith(_WOULD_WRITE):
                    raise
                raise UsageError(f"this query changes the database, so it needs write=True: {error.message}") from None
            except UnicodeEncodeError:
                raise
            except (TypeError, ValueError, OverflowError) as error:
                raise UsageError(f"Neo4j cannot take this query or its parameters: {error}") from None

    def read(self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return self._execute(lambda tx: work(tx, *args, **kwargs), writes=False)

    def write(self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        taken: list[float] = []

        def locked(tx: Transaction) -> T:
            root = tx.run("schema/lock", root=ROOT)
            if not root:
                raise DatabaseError("the database was emptied while this command ran; run it again")
            taken.append(time.monotonic())
            migrations.check_format(root[0]["format"])
            result = work(tx, *args, **kwargs)
            if self.journal:
                self.journal.count(tx)
            return result

        result = self._execute(locked, writes=True)
        if self.journal:
            self.journal.committed(time.monotonic() - taken[-1])
        return result

    def note(self, work: Callable[Concatenate[Transaction, P], None], *args: P.args, **kwargs: P.kwargs) -> None:
        """Write history, which waits neither for the lock nor for a server that is down."""
        with self._errors():
            self._driver.verify_connectivity()
        self._execute(lambda tx: work(tx, *args, **kwargs), writes=True)

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        """Without the write lock or any retry. Errors inside the block are explained as all others are."""
        # Set here and not on the driver, which would refuse an old server before we could ask for its version.
        options |= {"notifications_min_severity": "OFF", "bookmark_manager": self._bookmarks}
        with self._errors(), self._driver.session(database=self.login.database, **options) as session:
            yield session

    def _migrate(self) -> None:
        for number in self.read(migrations.lacking):
            self._execute(partial(migrations.apply, number=number), writes=True)
            after = "" if number in migrations.REWRITES else None
            while after is not None:
                after = self._execute(partial(migrations.REWRITES[number], after=after), writes=True)
            self._execute(partial(migrations.record, number=number), writes=True)

    def _execute(self, work: Callable[[Transaction], T], *, writes: bool) -> T:
        """The driver retries transient errors. This also retries the two that another client's commit can cause."""
        attempt = 1
        with self.session() as session:
            execute = session.execute_write if writes else session.execute_read
            while True:
                try:
                    return execute(lambda managed: work(Transaction(managed)))
                except Neo4jError as error:
                    if attempt == ATTEMPTS or not (error.code or "").endswith(_LOST_A_RACE):
                        raise
                    time.sleep(0.2 * attempt)
                    attempt += 1

    @contextmanager
    def _errors(self) -> Iterator[None]:
        uri = self.login.uri
        try:
            yield
        except UnicodeEncodeError as error:
            raise InputError(f"{error.object[:200]!a} is not valid Unicode") from error
        except AuthError:
            raise DatabaseError(
                f"Neo4j at {uri} refused the user {self.login.username!r}; check NEO4J_USERNAME and NEO4J_PASSWORD"
            ) from None
        except (ServiceUnavailable, SessionExpired) as error:
            if cause := self._why_down():
                raise UnavailableError(f"Neo4j has stopped: {cause}") from error
            raise unreachable(uri, error) from error
        except Neo4jError as error:
            if (error.code or "").endswith(_CANNOT_WRITE):
                raise UnavailableError(
                    f"Neo4j at {uri} cannot take this now. If its disk is full, make room and restart it, then run "
                    f"this again: what was committed is safe. It said: {' '.join(str(error.message).split())}"
                ) from error
            raise DatabaseError(f"Neo4j at {uri} refused a request: {error.message}") from error
        except DriverError as error:
            raise DatabaseError(f"cannot use Neo4j at {uri}: {error}") from error
