"""Read a server's metrics. It needs TEAHOUSE_METRICS_TOKEN=for-prometheus."""

from collections import defaultdict

from prometheus_client.parser import text_string_to_metric_families

TOKEN = {"Authorization": "Bearer for-prometheus"}


def scrape(server):
    """Return each series, such as `teahouse_commands_total move`, as a value for each worker."""
    status, text = server.request("/metrics", headers=TOKEN)
    assert status == 200
    series = defaultdict(dict)
    for family in text_string_to_metric_families(text):
        for name, labels, value, *_ in family.samples:
            worker = labels.pop("worker")
            series[" ".join([name, *labels.values()])][worker] = value
    return series
