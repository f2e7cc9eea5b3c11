"""The other families of network, each a configuration of the one network type."""

__all__: list[str] = []
