"""The choices that a browser's session keeps for its next table."""

from typing import Any, TypeVar

from django.http import HttpRequest
from django.utils.translation import gettext as _

from game.bots.move_request import LEVELS, Level
from game.rules.interface import AnyRules
from lobby.forms import NewTableForm, OneScreenForm, TableForm

Form = TypeVar("Form", bound=NewTableForm)

_NAME_FIELDS = ("first_name", "second_name")


def get_level_context(request: HttpRequest) -> dict[str, object]:
    """Return what a template needs to offer the levels, with the chosen one selected."""
    labels = {"easy": _("Easy"), "normal": _("Normal"), "hard": _("Hard")}
    level = _get_chosen_level(request)
    return {"level": level, "level_label": labels[level], "levels": labels.items()}


def remember_level(request: HttpRequest) -> Level:
    request.session["level"] = level = _get_chosen_level(request)
    return level


def remember_choices(request: HttpRequest, form: NewTableForm) -> None:
    """Keep a valid form's values. Of a table for friends, keep only its chosen number."""
    values = dict(form.cleaned_data)
    if isinstance(form, TableForm):
        request.session["table_code"] = values["code"] or get_last_code(request)
        return
    if isinstance(form, OneScreenForm):
        request.session["side_names"] = {name: values.pop(name) for name in _NAME_FIELDS}
    request.session[f"{form.company}:{form.rules.name}"] = values


def get_last_code(request: HttpRequest) -> str:
    return str(request.session.get("table_code", ""))


def get_saved_values(request: HttpRequest, kind: type[Form], rules: AnyRules) -> dict[str, Any]:
    saved = request.session.get(f"{kind.company}:{rules.name}", {})
    return {**saved, **request.session.get("side_names", {})}


def bind_saved_values(request: HttpRequest, kind: type[Form], rules: AnyRules) -> Form:
    """Return the form, filled in as it was last sent. A value no longer offered is dropped."""
    defaults = {field.name: field.initial for field in kind(rules)}
    values = defaults | get_saved_values(request, kind, rules)
    form = kind(rules, values)
    if form.errors:
        form = kind(rules, values | {name: defaults[name] for name in form.errors})
        form.full_clean()
    return form


def _get_chosen_level(request: HttpRequest) -> Level:
    choices = (request.POST.get("level"), request.session.get("level"))
    return next((level for wanted in choices for level in LEVELS if level == wanted), "normal")
