from django.contrib.auth.views import LoginView
from django.urls import path

from players.people import views
from players.people.forms import SignInForm
from players.single_sign_on.views import SignOutView

sign_in = LoginView.as_view(
    template_name="players/sign_in.html",
    authentication_form=SignInForm,
    redirect_authenticated_user=True,
)

urlpatterns = [
    path("", views.account, name="account"),
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", SignOutView.as_view(), name="sign-out"),
    path("password/", views.PasswordView.as_view(), name="password"),
    path("join/<str:secret>/", views.join, name="join"),
]
