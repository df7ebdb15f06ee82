"""The pages under /sets/SLUG/audits/."""

from django.urls import include, path

from training.audits.sampling import views as sampling
from training.raters import views as raters

urlpatterns = [
    path("", sampling.index, name="audits"),
    path("new/", sampling.new, name="new-audit"),
    path("raters/", raters.index, name="raters"),
    path("scorecard/", include("training.audits.scorecards.urls")),
    path("<id:pk>/", sampling.detail, name="audit"),
    path("<id:pk>/delete/", sampling.delete, name="delete-audit"),
]
