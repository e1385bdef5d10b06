"""The versions of the database format. A new database is format 1 plus every migration.

A database is migrated within its first write transaction. Until then readers adapt their queries, so that
read-only media can be opened.
"""

from importlib.resources import files

import apsw

FORMAT_VERSION = 2


def get_format_version(connection: apsw.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").get)


def migrate_format(connection: apsw.Connection) -> None:
    """Apply the migrations that the database lacks. An empty database has version 0."""
    for version in range(get_format_version(connection) + 1, FORMAT_VERSION + 1):
        script = "schema.sql" if version == 1 else f"migration_{version}.sql"
        connection.execute(files(__package__).joinpath(script).read_text(encoding="utf-8"))
        connection.pragma("user_version", version)
