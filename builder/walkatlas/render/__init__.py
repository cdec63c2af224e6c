"""From codes to measured frames, through cached chunks."""
