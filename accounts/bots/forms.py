from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.moderation.word_filter import validate_no_filtered_words
from accounts.names import tidy_name, validate_name


class TokenForm(forms.Form):
    token_name = forms.CharField(label=_("What the token is for"), max_length=40)


class BotForm(forms.Form):
    bot_name = forms.CharField(label=_("The bot's name"))

    def clean_bot_name(self) -> str:
        name = tidy_name(self.cleaned_data["bot_name"])
        validate_name(name)
        validate_no_filtered_words(name)
        return name
