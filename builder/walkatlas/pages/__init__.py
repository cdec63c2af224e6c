"""HTML, articles and the output folder. Nothing here imports torch."""
