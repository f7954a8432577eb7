"""Sending mail without keeping a page waiting."""

import logging
import threading

from django.conf import settings
from django.core.mail import EmailMessage

logger = logging.getLogger(__name__)


def mail_is_set_up() -> bool:
    return bool(settings.EMAIL_HOST)


def site_link(path: str) -> str:
    """Return a link for a mail. The Host header would let a sender put their own site there."""
    return settings.TEAHOUSE_URL + path


def send_in_background(to: str, subject: str, paragraphs: list[str]) -> None:
    mail = EmailMessage(subject, "\n\n".join(paragraphs), to=[to])
    threading.Thread(target=_send, args=[mail], name="mail").start()


def _send(mail: EmailMessage) -> None:
    try:
        mail.send()
    except (OSError, ValueError) as error:
        logger.error("A link could not be mailed: %r", error)
