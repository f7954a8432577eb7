from dataclasses import dataclass
from typing import Self

from accounts.models import User
from accounts.moderation.blocking import get_blocked_ids


@dataclass(frozen=True, slots=True)
class Reader:
    """What a page's sections need to know of whoever looks at them."""

    user_id: int | None = None
    can_manage: bool = False
    blocked_ids: frozenset[int] = frozenset()
    is_television: bool = False

    @classmethod
    def load(cls, user: User | None, can_manage: bool) -> Self:
        return cls(user.pk, can_manage, get_blocked_ids(user.pk)) if user else cls()
