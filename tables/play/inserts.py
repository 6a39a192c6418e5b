"""`bulk_create` for the rows that every move writes, without compiling the same SQL again for each move."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model


def insert(rows: Sequence[Model], replacing: tuple[str, ...] = ()) -> None:
    """Rows of one model. Each overwrites any that it matches in the unique columns named by `replacing`."""
    if not rows:
        return
    connection = connections[DEFAULT_DB_ALIAS]
    model: Any = type(rows[0])
    fields, sql = _statement(model, replacing)
    values = [[field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields] for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(sql, values)


@cache
def _statement(model: type[Model], replacing: tuple[str, ...]) -> tuple[list["Field[Any, Any]"], str]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = [f'"{field.column}"' for field in fields]
    sql = f'INSERT INTO "{model._meta.db_table}" ({", ".join(columns)}) VALUES ({", ".join(["%s"] * len(fields))})'
    if replacing:
        updates = ", ".join(f"{column} = excluded.{column}" for column in columns if column[1:-1] not in replacing)
        sql += f" ON CONFLICT ({', '.join(replacing)}) DO UPDATE SET {updates}"
    return fields, sql
