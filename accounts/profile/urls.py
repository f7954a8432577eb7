from django.urls import path

from accounts.api import views as api
from accounts.api.endpoints import endpoint
from accounts.profile import language, views

urlpatterns = [
    path("accounts/profile/", views.profile, name="profile"),
    path("accounts/daily", views.claim_daily, name="claim_daily"),
    path("accounts/delete/", views.delete, name="delete_account"),
    path("players/<int:player>/block", views.block, name="block"),
    path("avatars/<slug:key>", views.photo, name="photo"),
    path("language", language.set_language, name="set_language"),
    path("api/me/daily", endpoint(post=api.claim_daily)),
    path("api/me/blocks", endpoint(post=api.set_block)),
    path("api/me/token", endpoint(delete=api.revoke_own_token)),
]
