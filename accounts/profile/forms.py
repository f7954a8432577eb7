from django import forms
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.authentication import get_logged_in_user
from accounts.avatars import PHOTO_PREFIX, Avatar
from accounts.models import Photo, User
from accounts.models.users import update_and_recheck_sockets
from accounts.moderation.word_filter import clean_player_name, validate_no_filtered_words
from accounts.names import make_name_key, normalize_name
from accounts.profile import photos
from accounts.throttle import throttle_password_guess

_USER_FIELDS = ["avatar", "username", "motto", "email", "language"]


class ProfileForm(forms.Form):
    avatar = forms.ChoiceField(label=_("Avatar"), widget=forms.RadioSelect)
    photo = forms.FileField(
        label=_("Or a photo of your own"),
        required=False,
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp,image/gif"}),
    )
    username = forms.CharField(label=_("Name"))
    motto = forms.CharField(label=_("Motto"), max_length=80, required=False)
    email = forms.EmailField(label=_("Email"), max_length=254, required=False)
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text=_("Only needed to change your email."),
    )
    language = forms.ChoiceField(
        label=_("Language"),
        choices=[("", _("As in my browser")), *settings.LANGUAGES],
        required=False,
    )

    def __init__(self, request: HttpRequest) -> None:
        self.request, self.user = request, (user := get_logged_in_user(request))
        stored = {name: getattr(user, name) for name in _USER_FIELDS}
        super().__init__(request.POST or None, request.FILES or None, initial=stored)
        self.fields["photo"].widget.attrs |= {
            "data-max-bytes": settings.TEAHOUSE_AVATAR_BYTES,
            "data-too-large": photos.get_size_limit_message(),
        }
        own = [(user.avatar, _("Your photo"))] if user.avatar.startswith(PHOTO_PREFIX) else []
        self.fields["avatar"].choices = [*own, *Avatar.choices]  # type: ignore[attr-defined]
        if user.is_guest:
            del self.fields["photo"], self.fields["email"]
        if not user.has_usable_password():
            del self.fields["password"]
        if user.is_muted:
            for name in {"photo", "username", "motto"} & self.fields.keys():
                self.fields[name].disabled = True
                self.fields[name].help_text = _("You cannot change this while you are muted.")
        self._track_changes()

    def _track_changes(self) -> None:
        """Compare each field with the value that the page showed, which may be out of date."""
        names = [name for name in _USER_FIELDS if name in self.fields]
        for name in names:
            was_sent = self.add_initial_prefix(name) in self.data
            self.fields[name].show_hidden_initial = was_sent or not self.is_bound
        if self.is_bound:
            # An unchanged field takes the stored value, and so cannot fail validation.
            data = self.request.POST.copy()
            for name in set(names) - set(self.changed_data):
                data[name] = data[self.add_initial_prefix(name)] = self.initial[name]
            self.data = data

    def clean_username(self) -> str:
        name = normalize_name(self.cleaned_data["username"])
        # An unchanged name is not checked, as the rules may have changed since it was chosen.
        if name != self.user.username:
            clean_player_name(name)
            if User.objects.is_name_taken(name, other_than=self.user):
                raise forms.ValidationError(gettext("That name is taken."))
        return name

    def clean_motto(self) -> str:
        motto: str = self.cleaned_data["motto"]
        if motto != self.user.motto:
            validate_no_filtered_words(motto)
        return motto

    def clean_password(self) -> None:
        """Require the password for a new email, since an address can be used to reset it."""
        if "email" in self.changed_data:
            _check_password(self.user, self.cleaned_data["password"])

    def clean_photo(self) -> bytes | None:
        upload = self.cleaned_data["photo"]
        if upload and upload.size > settings.TEAHOUSE_AVATAR_BYTES:
            raise forms.ValidationError(photos.get_size_limit_message())
        return photos.convert_to_avatar(self.user, upload) if upload else None

    def clean(self) -> None:
        if self.errors and self.cleaned_data.get("photo"):
            # Browsers do not refill a file field when a form is shown again.
            self["photo"].help_text = gettext("Choose your photo again: it is not saved yet.")

    @transaction.atomic
    def save(self) -> None:
        """Write the changed fields. Raises IntegrityError if someone has just taken the name."""
        changed = set(_USER_FIELDS) & set(self.changed_data)
        fields = {name: self.cleaned_data[name] for name in changed}
        if picture := self.cleaned_data.get("photo"):
            fields["avatar"] = photos.save_photo(self.user, picture)
        if "avatar" in fields:
            Photo.objects.filter(user=self.user).exclude(pk=fields["avatar"]).delete()
        if "username" in fields:
            fields["name_key"] = make_name_key(fields["username"])
        update_and_recheck_sockets(User.objects.filter(pk=self.user.pk), **fields)


class DeletionForm(forms.Form):
    name = forms.CharField(label=_("Type your name"))
    password = forms.CharField(label=_("Password"), widget=forms.PasswordInput, strip=False)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST or None)
        self.user = get_logged_in_user(request)
        if not self.user.has_usable_password():
            del self.fields["password"]

    def clean_name(self) -> None:
        if make_name_key(self.cleaned_data["name"]) != self.user.name_key:
            raise forms.ValidationError(gettext("That is not your name."))

    def clean_password(self) -> None:
        _check_password(self.user, self.cleaned_data["password"])

    def clean(self) -> None:
        others = User.objects.filter(is_staff=True, is_superuser=True, is_active=True)
        if self.user.is_superuser and not others.exclude(pk=self.user.pk).exists():
            raise forms.ValidationError(gettext("You are the only admin. Appoint another first."))


def _check_password(user: User, password: str) -> None:
    if not password:
        raise forms.ValidationError(gettext("Type your password to change your email."))
    with throttle_password_guess(user.username):
        if not user.check_password(password):
            raise forms.ValidationError(gettext("That is not your password."))
