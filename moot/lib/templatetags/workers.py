from django import template

from moot.lib.jobs import heartbeat

register = template.Library()
register.simple_tag(heartbeat.is_alive, name="a_worker_answers")
