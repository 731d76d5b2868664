"""The one exception that condgen raises on purpose."""


class InputError(ValueError):
    """A refusal, in words that a student can act on."""
