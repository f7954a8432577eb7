"""Send mail from a thread, so that no page waits for the mail server."""

import logging
import threading

from django.conf import settings
from django.core.mail import EmailMessage

logger = logging.getLogger(__name__)


def is_mail_configured() -> bool:
    return bool(settings.EMAIL_HOST)


def build_site_url(path: str) -> str:
    """Prefix the path with TEAHOUSE_URL. The Host header is not used, as a caller can forge it."""
    return settings.TEAHOUSE_URL + path


def send_in_background(to: str, subject: str, paragraphs: list[str]) -> None:
    mail = EmailMessage(subject, "\n\n".join(paragraphs), to=[to])
    threading.Thread(target=_send, args=[mail], name="mail").start()


def _send(mail: EmailMessage) -> None:
    try:
        mail.send()
    except (OSError, ValueError) as error:
        logger.error("A link could not be mailed: %r", error)
