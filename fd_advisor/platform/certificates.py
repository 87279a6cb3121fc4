"""The authorities that outbound TLS trusts. Every client reads them from SSL_CERT_FILE."""

import os
import ssl

from fd_advisor.platform.errors import InvalidInput


def require_readable_authorities() -> None:
    """Otherwise each client would fail in its own way, some only at their first call."""
    if path := os.environ.get("SSL_CERT_FILE"):
        try:
            ssl.create_default_context(cafile=path)
        except ssl.SSLError:
            raise InvalidInput(f"SSL_CERT_FILE is {path}, which is not PEM certificates.") from None
        except OSError as error:
            raise InvalidInput(
                f"SSL_CERT_FILE is {path}, which cannot be read: {error.strerror}."
            ) from None


def certificate_problem(error: BaseException | None) -> str | None:
    """What to tell the operator, if a server's certificate is what led to this error."""
    while error is not None:
        if isinstance(error, ssl.SSLCertVerificationError):
            return (
                f"Its certificate was refused ({error.verify_message}). "
                "A private authority belongs in SSL_CERT_FILE."
            )
        error = error.__cause__ or error.__context__
    return None
