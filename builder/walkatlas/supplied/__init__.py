"""A site from walks that were made elsewhere. Nothing here imports torch."""
