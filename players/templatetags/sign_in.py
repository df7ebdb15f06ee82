from django import template
from django.conf import settings

from players.models import User

register = template.Library()


@register.simple_tag
def ways_in(user: User | None = None) -> dict[str, bool]:
    provider = settings.MOOT_OIDC
    return {
        "passwords": settings.MOOT_PASSWORDS,
        "provider": bool(provider),
        "provider_gives_roles": bool(provider and provider.role_claim),
        "is_connected": bool(provider and user and user.oidc_issuer == provider.issuer),
    }
