"""Export admin lists as CSV."""

from collections.abc import AsyncIterator, Callable, Sequence
from datetime import datetime, tzinfo
from typing import Any, NamedTuple

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.spreadsheets import encode_csv, encode_rows

_BATCH_SIZE = 2000


class ComputedColumn(NamedTuple):
    """A column whose cell is `function` of the given fields."""

    function: Callable[..., object]
    fields: Sequence[str]


@admin.action(description=_("Export as CSV"), permissions=["view"])
def export_csv(
    model_admin: Any, request: HttpRequest, selected: QuerySet[Any]
) -> StreamingHttpResponse:
    """Stream the admin's `csv_columns`, which map headings to fields or computed columns."""
    columns = {
        heading: ComputedColumn(lambda cell: cell, [spec]) if isinstance(spec, str) else spec
        for heading, spec in model_admin.csv_columns.items()
    }
    name = f"{model_admin.opts.model_name}-{timezone.localdate()}.csv"
    # The rows are written after the request's zone has been deactivated.
    return StreamingHttpResponse(
        _stream_csv(columns, selected, timezone.get_current_timezone()),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def _format_cell(value: object, zone: tzinfo) -> object:
    if isinstance(value, datetime):
        # Not as text, which would get the apostrophe that keeps a name from becoming a date.
        return value.astimezone(zone).replace(microsecond=0)
    return value


async def _stream_csv(
    columns: dict[str, ComputedColumn], selected: QuerySet[Any], zone: tzinfo
) -> AsyncIterator[bytes]:
    def cells(row: dict[str, Any]) -> list[object]:
        values = (make(*(row[name] for name in fields)) for make, fields in columns.values())
        return [_format_cell(value, zone) for value in values]

    yield encode_csv([list(columns)])
    wanted = {field for column in columns.values() for field in column.fields}
    rest = rows = selected.order_by("pk").values("pk", *wanted)
    while batch := [row async for row in rest[:_BATCH_SIZE]]:
        yield encode_rows(map(cells, batch))
        rest = rows.filter(pk__gt=batch[-1]["pk"])
