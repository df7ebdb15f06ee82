from django import template

from players.mail import outbox, unsent
from players.models import User
from players.permissions import may_lead

register = template.Library()


@register.inclusion_tag("parts/unsent_mail.html")
def unsent_mail(user: User) -> dict[str, int]:
    """It makes no query for a moderator, or where there is no mail."""
    return {"count": unsent.stuck(user).count() if outbox.is_on() and may_lead(user) else 0}
