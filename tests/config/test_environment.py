import pytest

from config import logins
from config.environment import SetupError

MAIL = {
    "EMAIL_URL": "smtps://tea%40example.org:p%2Fw@mail.example.org",
    "EMAIL_FROM": "Teahouse <tea@example.org>",
    "URL": "https://tea.example.org",
}


@pytest.fixture
def given(monkeypatch):
    def set_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"TEAHOUSE_{name}", value)

    return set_variables


def test_the_variables_are_read(given):
    given(**MAIL, WECHAT_ID="wx1", WECHAT_SECRET="s")
    assert logins.mail_server() == logins.MailServer(
        "smtps", "mail.example.org", 465, "tea@example.org", "p/w", MAIL["EMAIL_FROM"]
    )
    assert logins.providers() == {"weixin": {"APP": {"client_id": "wx1", "secret": "s"}}}


@pytest.mark.parametrize(
    ("read", "name", "value"),
    [
        (logins.mail_server, "EMAIL_URL", "mail.example.org"),
        (logins.mail_server, "EMAIL_URL", "imap://mail.example.org:143"),
        (logins.mail_server, "EMAIL_URL", "smtp://mail.example.org:port"),
        (logins.mail_server, "EMAIL_URL", "smtp://tea:in-the-clear@mail.example.org"),
        (logins.mail_server, "EMAIL_FROM", ""),
        (logins.mail_server, "URL", "tea.example.org"),
        (logins.providers, "QQ_ID", "101"),
        (logins.proxies, "PROXIES", "nginx"),
    ],
)
def test_a_mistake_is_named(given, read, name, value):
    given(**{**MAIL, name: value})
    with pytest.raises(SetupError, match=f"TEAHOUSE_{name} ?"):
        read()
