"""How to cite a site: BibTeX for its articles, and CITATION.cff for its archive."""

import re
from contextlib import suppress

import yaml
from markupsafe import Markup
from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from walkatlas.bundle.storage import Record
from walkatlas.errors import warn

LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
LATEX |= {character: f"\\{character}" for character in "&%$#_"}
# BibTeX counts even escaped braces.
LATEX |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}


def _escaped(text: str) -> str:
    return text.translate(str.maketrans(LATEX))


def _person(name: str) -> tuple[str, str] | None:
    """The family and given names in "Family, Given". Any other name is kept whole: it may be a group's."""
    family, _, given = (part.strip() for part in name.partition(","))
    return (family, given) if family and given else None


def byline_name(name: str) -> str:
    return " ".join(reversed(person)) if (person := _person(name)) else name


def bibtex(site: Record, article: Record) -> str:
    if article["bibtex"]:
        return article["bibtex"].strip()
    names = [author["name"] for author in article["authors"]]
    year = "".join(re.findall(r"\b\d{4}\b", article["date"])[:1])
    fields = {
        "title": f"{{{_escaped(article['title'])}}}",
        "author": " and ".join(_escaped(name) if _person(name) else f"{{{_escaped(name)}}}" for name in names),
        "year": year,
        "url": site["url"] and site["url"] + article["page"],
        "doi": site["doi"],
    }
    key = "".join(re.findall(r"[a-z]{4,}", " ".join([*names[:1], article["title"]]).lower())[:1]) or "study"
    return f"@misc{{{key}{year},\n" + "".join(f"  {k} = {{{v}}},\n" for k, v in fields.items() if v) + "}"


def authors_of(site: Record) -> list[str]:
    return site["authors"] or [author["name"] for article in site["articles"][:1] for author in article["authors"]]


def _spdx(name: str) -> str | None:
    """The format takes only SPDX's identifiers, where people write "CC BY 4.0"."""
    with suppress(InvalidLicenseExpression):
        return canonicalize_license_expression("-".join(name.split()))
    warn(f'CITATION.cff names no licence, since site.license = "{name}" is not an SPDX identifier such as CC-BY-4.0.')
    return None


def cff(site: Record, index: Record) -> str:
    """Citation File Format 1.2.0, which wants at least one author."""
    article = next(iter(site["articles"]), None)
    authors = [
        {"family-names": person[0], "given-names": person[1]} if (person := _person(name)) else {"name": name}
        for name in authors_of(site) or ["Anonymous"]
    ]
    fields = {
        "cff-version": "1.2.0",
        "message": "If you use this study, please cite it as below.",
        "type": "dataset",
        "title": (article or index)["title"],
        "abstract": (article and Markup(article["abstract"]).striptags()) or index["description"],
        "authors": authors,
    } | {"url": site["url"], "doi": site["doi"], "license": site["license"] and _spdx(site["license"])}
    return yaml.safe_dump({key: value for key, value in fields.items() if value}, sort_keys=False, allow_unicode=True)
