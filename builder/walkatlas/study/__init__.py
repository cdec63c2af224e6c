"""A study: its settings, scorers and samples, which direction methods and the pipeline work from."""
