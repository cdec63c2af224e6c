"""The versions of what computed a site's numbers."""

import platform
from contextlib import suppress
from importlib import metadata

ALWAYS = ("walkatlas", "numpy", "scipy", "scikit-learn", "umap-learn", "pillow")


def versions(*also: str) -> dict[str, str]:
    """Those of `also` that are not installed are left out."""
    found = {"Python": platform.python_version(), "system": f"{platform.system()} {platform.machine()}"}
    for name in (*ALWAYS, *also):
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found
