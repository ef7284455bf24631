class LmLspError(Exception):
    """A failure whose message names the cause, and is fit to show to a user."""


class ModelError(LmLspError):
    """A model is missing or damaged, or cannot run where it was asked to."""
