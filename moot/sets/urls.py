from django.urls import include, path

from moot.sets import remembering, views
from research.evaluations import listing
from research.evaluations import views as evaluations
from research.evaluations.starting import views as starting
from research.pairs import pages as pairs
from research.tuning import views as tuning

urlpatterns = [
    path("", views.index, name="sets"),
    path("<slug:slug>/", views.overview, name="set"),
    path("<slug:slug>/edit/", views.edit_set, name="set-edit"),
    path("<slug:slug>/remember/", remembering.remember, name="set-remember"),
    path("<slug:slug>/cases/", views.case_list, name="set-cases"),
    path("<slug:slug>/cases/<id:pk>/", views.case_detail, name="set-case"),
    path("<slug:slug>/cases/<id:pk>/edit/", views.edit_case, name="set-case-edit"),
    path("<slug:slug>/audits/", include("training.audits.urls")),
    path("<slug:slug>/policy/", tuning.policy, name="set-policy"),
    path("<slug:slug>/runs/", listing.set_runs, name="set-runs"),
    path("<slug:slug>/runs/new/", starting.new_run, name="new-run"),
    path("<slug:slug>/runs/<id:pk>/delete/", evaluations.delete, name="delete-run"),
    path("<slug:slug>/runs/<id:first>/<id:second>/", pairs.comparison, name="run-comparison"),
]
