"""The architectures, each a chain of stages behind the interface in `base`."""
