"""What a message says. It is stored encrypted, since its link may be an invitation's secret."""

import json
from base64 import urlsafe_b64encode
from typing import NamedTuple, Self

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


class Content(NamedTuple):
    subject: str
    text: str
    link: str

    def encrypted(self) -> str:
        return _cipher().encrypt(json.dumps(self).encode()).decode()

    @classmethod
    def decrypted(cls, stored: str) -> Self | None:
        """None if the secret key has changed, as when a backup is restored elsewhere."""
        try:
            return cls(*json.loads(_cipher().decrypt(stored)))
        except InvalidToken:
            return None


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("mail", "", algorithm="sha256").digest()))
