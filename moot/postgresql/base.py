from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    pool: Any

    def get_new_connection(self, conn_params: Any) -> Any:
        """A restart leaves the pool full of dead connections. With CONN_HEALTH_CHECKS, the pool
        would sleep twice as long after each one, and time out while the database is well."""
        while True:
            connection = super().get_new_connection(conn_params)
            if not self.pool:
                return connection
            try:
                self.pool.check_connection(connection)
            except psycopg.OperationalError:
                connection.close()
                self.pool.putconn(connection)
            else:
                return connection
