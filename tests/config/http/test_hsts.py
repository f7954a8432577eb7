import pytest

from tests.support.server import MANAGE, run_command

PRINT_HEADER_SCRIPT = """
from django.test import Client
print(Client().get("/manifest.json", secure=True).headers["Strict-Transport-Security"])
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variables", "suffix"),
    [
        ({}, ""),
        (
            {"TEAHOUSE_HSTS_SUBDOMAINS": "on", "TEAHOUSE_HSTS_PRELOAD": "on"},
            "; includeSubDomains; preload",
        ),
    ],
)
def test_hsts_covers_this_host_name_alone_unless_the_host_asks(make_data_folder, variables, suffix):
    command = [*MANAGE, "shell", "--no-imports", "-c", PRINT_HEADER_SCRIPT]
    result = run_command(
        command, make_data_folder(), TEAHOUSE_URL="https://tea.example.org", **variables
    )
    assert result.stdout.strip() == f"max-age=2592000{suffix}", result.stderr
