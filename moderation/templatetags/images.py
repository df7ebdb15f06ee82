from django import template

from moderation.images import storage as images
from players.models import User

register = template.Library()


@register.filter
def image_url_for(digest: str, user: User) -> str:
    return images.url_for(user, digest)
