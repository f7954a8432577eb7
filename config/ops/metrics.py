"""`/metrics`: any worker answers for all that share its port.

Each leaves a report in a file every second. prometheus-client's own way maps files into memory,
where a full disk kills the process.
"""

import asyncio
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.crypto import constant_time_compare
from prometheus_client import Metric
from prometheus_client.exposition import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

from accounts.authentication import get_bearer_token
from config.http.body_limit import send_content
from config.ops.worker_metrics import Readings
from game.live.runtime import Runtime, get_runtime
from game.sockets.handshake import BadHandshake, build_request


def start_reporting() -> None:
    if settings.TEAHOUSE_METRICS_TOKEN:
        _reporter(get_runtime())


async def metrics(scope: Any, receive: Any, send: Any) -> None:
    if _has_token(scope):
        reports = await _reporter(get_runtime()).gather()
        await send_content(send, 200, CONTENT_TYPE_LATEST, generate_latest(_Merged(reports)))
    else:
        await send_content(send, 404, "text/plain", b"Not Found")


def _has_token(scope: Any) -> bool:
    token = settings.TEAHOUSE_METRICS_TOKEN
    try:
        return bool(token) and constant_time_compare(
            get_bearer_token(build_request(scope)) or "", token
        )
    except BadHandshake:
        return False


class _Reporter:
    def __init__(self, runtime: Runtime) -> None:
        self._readings = Readings(runtime)
        self._filing = asyncio.Lock()
        # The launcher names one for each of several workers.
        name = os.environ.get("TEAHOUSE_WORKER_REPORT")
        self._file = Path(name) if name else None
        if self._file:
            runtime.services.tasks.repeat(self._report, 1)
        else:
            runtime.services.tasks.repeat(self._readings.take, 1)

    async def gather(self) -> dict[str, bytes]:
        if self._file is None:
            return {"0": await self._readings.take()}
        # Filed first, or the next answer, from another worker, could show lower counts.
        with suppress(OSError):
            await self._report()
        return await asyncio.to_thread(_read_all, self._file.parent)

    async def _report(self) -> None:
        assert self._file
        async with self._filing:
            await asyncio.to_thread(_replace, self._file, await self._readings.take())


@cache
def _reporter(runtime: Runtime) -> _Reporter:
    return _Reporter(runtime)


def _replace(file: Path, report: bytes) -> None:
    draft = file.with_suffix(".draft")
    draft.write_bytes(report)
    draft.replace(file)


def _read_all(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in sorted(folder.iterdir()) if not file.suffix}


class _Merged(Collector):
    def __init__(self, reports: dict[str, bytes]) -> None:
        self._reports = reports

    def collect(self) -> Iterable[Metric]:
        merged: dict[str, Metric] = {}
        for worker, part in self._parts():
            whole = merged.setdefault(part.name, Metric(part.name, part.documentation, part.type))
            for sample in part.samples:
                whole.add_sample(sample.name, {**sample.labels, "worker": worker}, sample.value)
        return merged.values()

    def _parts(self) -> Iterator[tuple[str, Metric]]:
        for worker, report in self._reports.items():
            for part in text_string_to_metric_families(report.decode()):
                if not part.name.endswith("_created"):
                    yield worker, part
