"""One worker's Prometheus metrics, built from the plain counters in `game.live.metrics`."""

import asyncio
import time
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Histogram, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.exposition import generate_latest
from prometheus_client.registry import Collector

from config.ops.gc_tuning import collector
from config.ops.health import is_redis_up
from game.live import metrics
from game.live.runtime import Runtime
from game.sockets.base_consumer import OPEN_SOCKETS

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
_LAG_PROBE_INTERVAL = 0.1


class WorkerMetrics(Collector):
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._is_redis_up: bool | None = None
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        self._commit = self._add_histogram("commit_seconds", "One transaction of the commit queue.")
        self._lag = self._add_histogram("loop_lag_seconds", "How late the event loop ran a timer.")
        runtime.tasks.start(self._measure_loop_lag())

    async def render(self) -> bytes:
        """Return the current values in Prometheus's text format."""
        self._is_redis_up = await is_redis_up()
        while metrics.commits.durations:
            self._commit.observe(metrics.commits.durations.popleft())
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        gauge, counter, commits = GaugeMetricFamily, CounterMetricFamily, metrics.commits
        for family, name, help_text, value in [
            (gauge, "sockets", "Open sockets, of tables and the lobby.", len(OPEN_SOCKETS)),
            (gauge, "tables", "Tables in memory.", self._runtime.replica_count),
            (gauge, "report_timestamp_seconds", "When the worker last reported.", time.time()),
            (gauge, "redis_up", "Whether Redis answers.", self._is_redis_up),
            (gauge, "gc_longest_pause_seconds", "Since the start.", collector.longest_pause),
            (counter, "moves", "Moves stored, the computer's included.", commits.moves),
            (counter, "commit_changes", "Changes that commits carried.", commits.changes),
            (counter, "commit_conflicts", "Changes that lost a race.", commits.conflicts),
            (counter, "commit_failures", "Transactions that failed.", commits.failures),
        ]:
            if value is not None:
                yield family(f"teahouse_{name}", help_text, value)
        commands = CounterMetricFamily("teahouse_commands", "Commands received.", labels=["type"])
        for command_type, count in metrics.commands.items():
            commands.add_metric([str(command_type.__struct_config__.tag)], count)
        yield commands
        refusals = CounterMetricFamily("teahouse_refusals", "Errors sent.", labels=["error"])
        for code, count in metrics.refusals.items():
            refusals.add_metric([code], count)
        yield refusals

    def _add_histogram(self, name: str, help_text: str) -> Histogram:
        return Histogram(f"teahouse_{name}", help_text, buckets=_BUCKETS, registry=self._registry)

    async def _measure_loop_lag(self) -> None:
        while True:
            due_at = time.monotonic() + _LAG_PROBE_INTERVAL
            await asyncio.sleep(_LAG_PROBE_INTERVAL)
            self._lag.observe(max(0, time.monotonic() - due_at))
