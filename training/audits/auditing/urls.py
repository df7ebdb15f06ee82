from django.urls import path

from training.audits.auditing import adjudication, views

urlpatterns = [
    path("outcomes/", views.outcomes, name="audit-outcomes"),
    path("<id:pk>/start/", views.start, name="audit-start"),
    path("<id:pk>/auditors/", views.auditors, name="audit-auditors"),
    path("<id:pk>/close/", views.close, name="audit-close"),
    path("<id:pk>/queue/", adjudication.following, name="audit-queue"),
    path("<id:pk>/queue/<id:case_id>/", adjudication.rule, name="audit-ruling"),
]
