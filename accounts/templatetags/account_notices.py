from accounts.templatetags.account_tags import register

__all__ = ["register"]
