"""A study as a whole: loading it, describing it, and holding it in Python."""
