"""Standard Webhooks signatures, written from the specification and not from the product."""

import base64
import hmac

SECRET = "whsec_" + base64.b64encode(b"the shop and its warehouse agree").decode()
OTHER_SECRET = "whsec_" + base64.b64encode(b"somebody else signs with this").decode()


def sign(secret, message, timestamp, body):
    key = base64.b64decode(secret.removeprefix("whsec_"))
    code = hmac.digest(key, f"{message}.{timestamp}.".encode() + body, "sha256")
    return "v1," + base64.b64encode(code).decode()
