"""The config's keys for publishing."""

from walkatlas.schema import Section


class SiteSettings(Section):
    pass
