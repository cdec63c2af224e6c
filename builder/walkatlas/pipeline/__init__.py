"""The steps of a build. `walkatlas.build` puts them in order."""
