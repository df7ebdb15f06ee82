import selectors
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import PoolTimeout

_SECONDS_IN_AN_OUTAGE = 2
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)  # Windows has no poll.


class DatabaseWrapper(base.DatabaseWrapper):
    pool: Any
    server_binding_cursor = base.ServerBindingCursor  # type: ignore[attr-defined]

    def get_new_connection(self, conn_params: Any) -> Any:
        if not self.pool:
            return super().get_new_connection(conn_params)
        try:
            connection = self._living_connection(conn_params)
        except PoolTimeout:
            # The first to wait may outlast a quick restart. Those after it are told sooner.
            self.pool.timeout = _SECONDS_IN_AN_OUTAGE
            raise
        self.pool.timeout = self.settings_dict["OPTIONS"]["pool"]["timeout"]
        return connection

    def _living_connection(self, conn_params: Any) -> Any:
        """A restart leaves the pool full of dead connections. With CONN_HEALTH_CHECKS, the pool
        would sleep twice as long after each one, and time out while the database is well."""
        while True:
            connection = super().get_new_connection(conn_params)
            try:
                if _has_news(connection):
                    self.pool.check_connection(connection)
            except psycopg.OperationalError:
                connection.close()
                self.pool.putconn(connection)
            else:
                return connection


def _has_news(connection: Any) -> bool:
    """The database says nothing to an idle connection, except as it hangs up."""
    with _Selector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        return bool(selector.select(0))
