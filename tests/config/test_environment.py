import pytest

from config import environment
from config.environment import SetupError

MAIL = {
    "EMAIL_URL": "smtps://tea%40example.org:p%2Fw@mail.example.org",
    "EMAIL_FROM": "Teahouse <tea@example.org>",
    "URL": "https://tea.example.org",
}


@pytest.fixture
def set_variables(monkeypatch):
    def set_all(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"TEAHOUSE_{name}", value)

    return set_all


def test_mail_and_provider_variables_are_parsed(set_variables):
    set_variables(**MAIL, WECHAT_ID="wx1", WECHAT_SECRET="s")
    assert environment.get_mail_server() == environment.MailServer(
        "smtps", "mail.example.org", 465, "tea@example.org", "p/w", MAIL["EMAIL_FROM"]
    )
    assert environment.get_social_providers() == {
        "weixin": {"APP": {"client_id": "wx1", "secret": "s"}}
    }


@pytest.mark.parametrize(
    ("read", "name", "value"),
    [
        (environment.get_mail_server, "EMAIL_URL", "mail.example.org"),
        (environment.get_mail_server, "EMAIL_URL", "imap://mail.example.org:143"),
        (environment.get_mail_server, "EMAIL_URL", "smtp://mail.example.org:port"),
        (environment.get_mail_server, "EMAIL_URL", "smtp://tea:in-the-clear@mail.example.org"),
        (environment.get_mail_server, "EMAIL_FROM", ""),
        (environment.get_mail_server, "URL", "tea.example.org"),
        (environment.get_social_providers, "QQ_ID", "101"),
        (environment.get_trusted_proxies, "PROXIES", "nginx"),
    ],
)
def test_a_bad_value_is_reported_with_its_variables_name(set_variables, read, name, value):
    set_variables(**{**MAIL, name: value})
    with pytest.raises(SetupError, match=f"TEAHOUSE_{name} ?"):
        read()
