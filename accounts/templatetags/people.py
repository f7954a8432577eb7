from accounts.templatetags.account_tags import add_bot_label as marked_name
from accounts.templatetags.account_tags import display_name as shown_name
from accounts.templatetags.account_tags import register, signed

__all__ = ["marked_name", "register", "shown_name", "signed"]

register.filter("shown_name", shown_name)
register.filter("marked_name", marked_name)
