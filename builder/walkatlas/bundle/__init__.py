"""A site's numbers: writing them as records, and reading them back. Nothing here imports torch."""
