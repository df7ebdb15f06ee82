from django.urls import path

from players.people import views
from players.single_sign_on.views import SignOutView

urlpatterns = [
    path("", views.account, name="account"),
    path("sign-in/", views.SignInView.as_view(), name="sign-in"),
    path("sign-out/", SignOutView.as_view(), name="sign-out"),
    path("password/", views.PasswordView.as_view(), name="password"),
    path("join/<str:secret>/", views.join, name="join"),
]
