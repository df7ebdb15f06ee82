from django.urls import path

from precedents import views

urlpatterns = [
    path("", views.library, name="library"),
    path("<slug:policy>/", views.policy, name="policy"),
    path("<slug:policy>/<slug:key>/", views.precedent, name="precedent"),
]
