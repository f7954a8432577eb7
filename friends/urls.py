from django.urls import path

from accounts.api.helpers import endpoint
from friends.push import views as push
from friends.web import api, views

urlpatterns = [
    path("friends/", views.friends_page, name="friends"),
    path("friends/add/<int:player>/", views.friend_link_page, name="friend_link"),
    path("friends/presence", views.set_appears_offline, name="appear_offline"),
    path("players/<int:player>/challenge", views.challenge, name="challenge"),
    path("matches/<str:match_id>/again", views.play_again, name="play_again"),
    path("push-worker.js", push.service_worker, name="push_worker"),
    path("api/me/friends", endpoint(get=api.list_friends, post=api.add_friend)),
    path("api/me/friends/<str:name>", endpoint(delete=api.remove_friend)),
    path("api/me/contacts", endpoint(get=api.list_contacts)),
    path("api/me/push", endpoint(post=push.subscribe, delete=push.unsubscribe)),
    path("api/tables/<str:code>/invitations", endpoint(post=api.create_invitation)),
]
