"""The errors that a user can cause or mend. Each message names the cause and the remedy."""


class KgError(Exception):
    """Shown to the user as it stands, with no traceback. `status` is its HTTP status."""

    status = 500


class InputError(KgError):
    status = 400


class UnauthorizedError(KgError):
    status = 401


class ForbiddenError(KgError):
    status = 403


class NotFoundError(KgError):
    status = 404


class TooLargeError(KgError):
    status = 413


class UnavailableError(KgError):
    status = 503


class StorageError(KgError):
    status = 507
