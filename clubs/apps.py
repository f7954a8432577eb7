from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ClubsConfig(AppConfig):
    name = "clubs"
    verbose_name = _("Clubs")

    def ready(self) -> None:
        from accounts.guests import keep_guests
        from accounts.privacy.erasure import users_erased
        from clubs import privacy, selectors, sweeper
        from clubs.services import events, nights
        from game import signals
        from tournaments.services.creation import tournament_created

        keep_guests(selectors.has_club())
        signals.club_membership_asked.connect(selectors.answer_membership)
        signals.matches_voided.connect(nights.note_voided_matches)
        signals.worker_started.connect(sweeper.start)
        tournament_created.connect(events.announce_tournament)
        users_erased.connect(privacy.erase_users)
