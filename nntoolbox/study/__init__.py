"""Many runs of a network: finding a published one, and comparing set-ups."""

__all__: list[str] = []
