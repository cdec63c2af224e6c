"""The cache, and what tells it that a network or its code has changed."""
