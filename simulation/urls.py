from django.urls import include, path

from simulation.batches import views as batches
from simulation.live.views import dashboard, listing, results

urlpatterns = [
    path("", listing.index, name="simulations"),
    path("batches/", batches.index, name="batches"),
    path("batches/<id:pk>/", batches.detail, name="batch"),
    path("batches/<id:pk>/episodes.zip", batches.episodes, name="batch-episodes"),
    path("batches/<id:pk>/examples/", batches.examples, name="batch-examples"),
    path("batches/<id:pk>/training.zip", batches.training_data, name="batch-training-data"),
    path("logs/", include("simulation.logs.urls")),
    path("<uuid:pk>/", dashboard.page, name="simulation"),
    path("<uuid:pk>/control/", dashboard.control, name="simulation-control"),
    path("<uuid:pk>/review/", dashboard.review, name="simulation-review"),
    path("<uuid:pk>/delay/", dashboard.delay, name="simulation-delay"),
    path("<uuid:pk>/abandon/", dashboard.abandon, name="simulation-abandon"),
    path("<uuid:pk>/delete/", dashboard.delete, name="simulation-delete"),
    path("<uuid:pk>/accounts/<id:account>/", dashboard.posts, name="simulation-posts"),
    path("<uuid:pk>/result/", results.result, name="simulation-result"),
    path("<uuid:pk>/again/", results.again, name="simulation-again"),
    path("<uuid:pk>/episode.zip", results.files, name="simulation-files"),
]
