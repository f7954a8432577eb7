import pytest
from django.utils import timezone

from accounts import sql
from accounts.models import SiteRules, User
from game.models import Match
from game.schemas import TableRequest
from game.services import open_table


@pytest.mark.django_db
def test_a_fetched_object_has_the_values_and_types_that_the_orm_gives():
    user = User.objects.create_user("north", is_guest=True, muted_until=timezone.now())
    table = open_table(user, TableRequest("doudizhu", title="茶"))
    match = Match.objects.create(id="0" * 31 + "1", table=table, record={"moves": ["3"]})
    for model in map(type, (user, table, match, SiteRules.objects.get_or_create()[0])):
        fetched, expected = sql.fetch_object(model, "true"), model.objects.get()
        for name in (field.attname for field in model._meta.concrete_fields):
            assert repr(getattr(fetched, name)) == repr(getattr(expected, name)), name
    assert sql.fetch_object(User, "username = %s", "nobody") is None
