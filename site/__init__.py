"""The example study, installed as `walkatlas.example`."""
