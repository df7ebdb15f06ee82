from django import template

from players import pulse

register = template.Library()
register.simple_tag(pulse.is_felt, name="a_worker_answers")
