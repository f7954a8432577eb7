"""Template filters for the seats of a listed table."""

from django import template

from game.models import ListedSeat

COMPUTER_AVATARS = {
    "Longjing": "computer-longjing",
    "Oolong": "computer-oolong",
    "Jasmine": "computer-jasmine",
    "Pu'er": "computer-puer",
}

register = template.Library()


@register.filter
def seat_avatar(seat: ListedSeat) -> str:
    """Return a seat's avatar. A computer has none stored, and gets the face of its name."""
    return seat["avatar"] or COMPUTER_AVATARS.get(seat["name"], "teapot")
