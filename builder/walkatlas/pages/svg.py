"""An SVG file cut down to what is drawn."""

import re
from collections.abc import Callable
from xml.dom import XML_NAMESPACE, XMLNS_NAMESPACE, minidom

DRAWN = ("http://www.w3.org/2000/svg", "http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML")
ATTRIBUTE_SPACES = (None, "http://www.w3.org/1999/xlink", XML_NAMESPACE, XMLNS_NAMESPACE)
UNSEEN_ELEMENTS = ("metadata", "title", "desc", "script")
UNSEEN_ATTRIBUTES = re.compile(r"content|title|base|on\w+|(data|aria)-.*")
"""draw.io keeps the whole source of a diagram in `content`."""
CSS_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
CSS_ADDRESS = re.compile(r"""url\(\s*("[^"]*"|'[^']*'|[^)]*)\s*\)""")


def plain_svg(content: bytes, plain_embedded: Callable[[str], str]) -> bytes:
    """`plain_embedded` takes the metadata from a picture in a `data:` address."""

    def address(text: str) -> str:
        if (text := text.strip()).lower().startswith("data:image/"):
            return plain_embedded(text)
        # A path on the author's machine leads a reader nowhere.
        return text if text.lower().startswith(("#", "data:", "http:", "https:", "mailto:")) else ""

    def css(text: str) -> str:
        def replace(found: re.Match[str]) -> str:
            written = found[1].strip("\"'")
            return found[0] if (plain := address(written)) == written else f'url("{plain}")'

        return CSS_ADDRESS.sub(replace, CSS_COMMENT.sub("", text))

    def clean(element: minidom.Element) -> None:
        for attribute in list(element.attributes.values()):
            name, space = str(attribute.localName), attribute.namespaceURI
            if space == XMLNS_NAMESPACE:
                if attribute.value not in (*DRAWN, *ATTRIBUTE_SPACES):
                    element.removeAttribute(attribute.name)
            elif space not in ATTRIBUTE_SPACES or UNSEEN_ATTRIBUTES.fullmatch(name):
                element.removeAttribute(attribute.name)
            else:
                attribute.value = address(attribute.value) if name in ("href", "src") else css(attribute.value)
        for child in list(element.childNodes):
            if isinstance(child, minidom.Text):
                child.data = css(child.data) if element.localName == "style" else child.data
            elif isinstance(child, minidom.Element) and is_drawn(child):
                clean(child)
            else:
                element.removeChild(child)

    def is_drawn(element: minidom.Element) -> bool:
        return element.namespaceURI in DRAWN and element.localName not in UNSEEN_ELEMENTS

    root = minidom.parseString(content).documentElement
    if root is None or not is_drawn(root):
        raise ValueError("no SVG element")
    clean(root)
    return root.toxml().encode()
