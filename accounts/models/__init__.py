from accounts.models.notifications import Notification
from accounts.models.points import Balance, Incident, LedgerEntry
from accounts.models.ranking import (
    FrequentOpponents,
    Season,
    Skill,
    Standing,
    Tally,
    UntalliedMatch,
    Victory,
)
from accounts.models.site import Announcement, AuditEntry, SiteProfile, SiteRules
from accounts.models.users import Attempt, Block, GuestLink, Photo, Token, User

__all__ = [
    "Announcement",
    "Attempt",
    "AuditEntry",
    "Balance",
    "Block",
    "FrequentOpponents",
    "GuestLink",
    "Incident",
    "LedgerEntry",
    "Notification",
    "Photo",
    "Season",
    "SiteProfile",
    "SiteRules",
    "Skill",
    "Standing",
    "Tally",
    "Token",
    "UntalliedMatch",
    "User",
    "Victory",
]
