"""From arrays to a site, and back. Nothing here imports torch."""
