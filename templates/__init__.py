"""Jinja2 pages and starter files, installed as `walkatlas.templates`."""
