"""The viewer, installed as `walkatlas.static`; `dist/` holds its compiled bundle."""
