"""Statements that run for every move. The ORM would take longer to write each one than the database takes to run it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateTimeField, JSONField

Row = dict[str, Any]  # by column


def insert(model: Any, rows: Sequence[Row], replacing: tuple[str, ...] = ()) -> None:
    """Rows that name the same columns in the same order. Each overwrites any that it matches in `replacing`."""
    if not rows:
        return
    connection = connections[DEFAULT_DB_ALIAS]
    sql, adapted = _statement(model, tuple(rows[0]), replacing)
    values = [list(row.values()) for row in rows]
    for place, field in adapted:
        for row in values:
            row[place] = field.get_db_prep_save(row[place], connection)
    execute_for_each(sql, values)


def update(model: Any, rows: Sequence[Row], key: tuple[str, ...]) -> None:
    """Set the other columns of the row that matches each one's `key`. Values go to the driver as they are."""
    if rows:
        columns = [column for column in rows[0] if column not in key]
        assignments, matches = ([f'"{column}" = %s' for column in part] for part in (columns, key))
        sql = f'UPDATE "{model._meta.db_table}" SET {", ".join(assignments)} WHERE {" AND ".join(matches)}'
        execute_for_each(sql, [[row[column] for column in (*columns, *key)] for row in rows])


def execute_for_each(sql: str, values: Sequence[Sequence[Any]]) -> None:
    if values:
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.executemany(sql, values)


@cache
def _statement(model: Any, columns: tuple[str, ...], replacing: tuple[str, ...]) -> tuple[str, list[tuple[int, Any]]]:
    """The SQL, and the fields whose values a driver does not take as they are."""
    quoted = ", ".join(f'"{column}"' for column in columns)
    sql = f'INSERT INTO "{model._meta.db_table}" ({quoted}) VALUES ({", ".join(["%s"] * len(columns))})'
    if replacing:
        updates = ", ".join(f'"{column}" = excluded."{column}"' for column in columns if column not in replacing)
        sql += f" ON CONFLICT ({', '.join(replacing)}) DO UPDATE SET {updates}"
    fields = enumerate(map(model._meta.get_field, columns))
    return sql, [(place, field) for place, field in fields if isinstance(field, DateTimeField | JSONField)]
