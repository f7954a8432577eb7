from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out
from django.utils.translation import gettext_lazy as _


class FriendsConfig(AppConfig):
    name = "friends"
    verbose_name = _("Friends")

    def ready(self) -> None:
        from accounts.guests import keep_guests
        from accounts.moderation.blocking import block_changed
        from accounts.passwords.signals import password_replaced
        from accounts.privacy.erasure import users_erased
        from friends import selectors, services, table_notifications
        from friends.push.subscriptions import unsubscribe_browser, unsubscribe_user
        from game.signals import turn_came_while_away

        keep_guests(selectors.has_friends())
        block_changed.connect(services.apply_block)
        users_erased.connect(services.erase_friends_data)
        user_logged_out.connect(unsubscribe_browser)
        password_replaced.connect(unsubscribe_user)
        turn_came_while_away.connect(table_notifications.queue_turn)
