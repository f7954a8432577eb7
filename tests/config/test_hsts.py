import pytest

from tests.support.server import MANAGE, run_command

HEADER = """
from django.test import Client
print(Client().get("/manifest.json", secure=True).headers["Strict-Transport-Security"])
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("wishes", "extras"),
    [
        ({}, ""),
        (
            {"TEAHOUSE_HSTS_SUBDOMAINS": "on", "TEAHOUSE_HSTS_PRELOAD": "on"},
            "; includeSubDomains; preload",
        ),
    ],
)
def test_hsts_covers_this_host_name_alone_unless_the_host_asks(tmp_path, wishes, extras):
    command = [*MANAGE, "shell", "--no-imports", "-c", HEADER]
    result = run_command(command, tmp_path, TEAHOUSE_URL="https://tea.example.org", **wishes)
    assert result.stdout.strip() == f"max-age=2592000{extras}", result.stderr
