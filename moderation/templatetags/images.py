from django import template

from moderation import images
from players.models import User

register = template.Library()


@register.filter
def image_url_for(digest: str, user: User) -> str:
    return images.url_for(user, digest)
