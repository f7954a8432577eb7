from django.urls import path

from accounts.api.helpers import endpoint
from review import api, views

urlpatterns = [
    path("reviews/", views.review_upload, name="review_upload"),
    path("reviews/<uuid:review_id>/", views.review_page, name="review"),
    path("reviews/<uuid:review_id>/retry/<int:seat>/", views.retry_page, name="review_retry"),
    path(
        "api/reviews/<str:review_id>",
        endpoint(get=api.get_review, post=api.request_review),
        name="review_api",
    ),
    path("api/reviews/<str:review_id>/moves/<int:ply>", endpoint(get=api.try_move)),
]
