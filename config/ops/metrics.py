"""`/metrics`: the metrics of all workers on this port, from whichever one gets the request.

Each worker writes its report to a file every second. prometheus-client's multiprocess mode is not
used, because it maps files into memory, where a full disk kills the process.
"""

import asyncio
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpResponse, HttpResponseNotFound
from django.utils.crypto import constant_time_compare
from prometheus_client import Metric
from prometheus_client.exposition import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

from accounts.authentication import get_bearer_token
from config.ops.worker_metrics import WorkerMetrics
from game.live.runtime import Runtime, get_runtime
from game.sockets.handshake import BadHandshake, build_request


def start_metrics_reporting() -> None:
    if settings.TEAHOUSE_METRICS_TOKEN:
        _get_reporter(get_runtime())


async def metrics_view(scope: Any) -> HttpResponse:
    if not _has_metrics_token(scope):
        return HttpResponseNotFound("Not Found", "text/plain")
    reports = await _get_reporter(get_runtime()).get_all_reports()
    return HttpResponse(generate_latest(_MergedReports(reports)), CONTENT_TYPE_LATEST)


def _has_metrics_token(scope: Any) -> bool:
    expected = settings.TEAHOUSE_METRICS_TOKEN
    try:
        token = get_bearer_token(build_request(scope)) or ""
    except BadHandshake:
        return False
    return bool(expected) and constant_time_compare(token, expected)


class _Reporter:
    """Renders this worker's report every second, and shares it with the other workers."""

    def __init__(self, runtime: Runtime) -> None:
        self._metrics = WorkerMetrics(runtime)
        self._write_lock = asyncio.Lock()
        # `supervise_workers` sets this variable when there are several workers.
        path = os.environ.get("TEAHOUSE_WORKER_REPORT")
        self._path = Path(path) if path else None
        runtime.tasks.repeat(self._write_report if self._path else self._metrics.render, 1)

    async def get_all_reports(self) -> dict[str, bytes]:
        """Return each worker's report, by its number."""
        if self._path is None:
            return {"0": await self._metrics.render()}
        # Write ours first, or the next response, from another worker, could show lower counts.
        with suppress(OSError):
            await self._write_report()
        return await asyncio.to_thread(_read_reports, self._path.parent)

    async def _write_report(self) -> None:
        assert self._path
        async with self._write_lock:
            await asyncio.to_thread(_replace_file, self._path, await self._metrics.render())


_get_reporter = cache(_Reporter)


def _replace_file(path: Path, content: bytes) -> None:
    temporary = path.with_suffix(".part")
    temporary.write_bytes(content)
    temporary.replace(path)


def _read_reports(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir()) if not path.suffix}


class _MergedReports(Collector):
    """All workers' samples, each with a `worker` label."""

    def __init__(self, reports: dict[str, bytes]) -> None:
        self._reports = reports

    def collect(self) -> Iterator[Metric]:
        merged: dict[str, Metric] = {}
        for worker, report in self._reports.items():
            for family in text_string_to_metric_families(report.decode()):
                name = family.name
                metric = merged.setdefault(name, Metric(name, family.documentation, family.type))
                for sample in family.samples:
                    labels = {**sample.labels, "worker": worker}
                    metric.add_sample(sample.name, labels, sample.value)
        return (metric for name, metric in merged.items() if not name.endswith("_created"))
