"""`walkatlas.toml`: its sections put together, and reading it."""
