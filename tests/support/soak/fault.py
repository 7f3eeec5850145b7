"""How a soak fails."""


class Fault(Exception):
    """Its text starts with the name of the check."""
