"""Reading and filling any table, in values that mean the same on SQLite and PostgreSQL."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from annotation.backups.archive import Rows
from annotation.chunks import chunks

Model = type[models.Model]
# Values of other kinds are written as text, and have to be read back.
PLAIN = (models.JSONField, models.BinaryField, models.CharField, models.TextField, models.IntegerField)


def models_at(loader: MigrationLoader, migrations: list[tuple[str, str]]) -> dict[str, Model]:
    """The tables as those migrations left them, whatever the models look like today."""
    found = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if model._meta.managed and not model._meta.proxy}


def fields_of(model: Model) -> dict[str, Any]:
    return {str(field.column): field for field in model._meta.local_concrete_fields if not field.generated}


def rows_of(model: Model) -> Iterator[Rows]:
    fields = fields_of(model).values()
    # JSON stays text: that is quicker, and tells JSON's null from no value.
    columns = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in fields
    ]
    size = 16 if any(isinstance(field, models.BinaryField) for field in fields) else 1000
    return chunks(model._base_manager.order_by().values_list(*columns).iterator(size), size)


def fill(model: Model, columns: list[str], contents: Iterable[Rows]) -> None:
    fields = fields_of(model)
    readers = [(place, read) for place, column in enumerate(columns) if (read := _reader(fields[column]))]

    def rows() -> Iterator[list[Any]]:
        for chunk in contents:
            for row in map(list, chunk):
                for place, read in readers:
                    row[place] = read(row[place])
                yield row

    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            insert = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})"
            cursor.executemany(insert, rows())  # type: ignore[arg-type]  # it takes any iterable
        else:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows():
                    copy.write_row(row)


def _reader(field: Any) -> Callable[[Any], Any] | None:
    if isinstance(field.target_field if field.is_relation else field, PLAIN):
        return None
    return lambda value: field.get_db_prep_save(field.to_python(value), connection)


def last_id(model: Model) -> int | None:
    if not (key := model._meta.auto_field):
        return None
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [table, key.column]
            )
        return cursor.fetchone()[0]


def set_last_id(model: Model, last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, last]
            )
