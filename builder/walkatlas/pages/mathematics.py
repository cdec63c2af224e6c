"""LaTeX as MathML, which browsers set with no script or font of ours."""

import html
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

from walkatlas.errors import WalkatlasError


def mathml(latex: str, block: bool) -> str:
    try:
        root = convert_to_element(latex, display="block" if block else "inline")
    except Exception as error:
        raise WalkatlasError(f"${latex.strip()}$ is not valid LaTeX ({type(error).__name__}). Correct it.") from None
    for element in root.iter():
        if element.tag == "mi" and (text := element.text or "").startswith("\\") and text[1:].isalpha():
            raise WalkatlasError(f"${latex.strip()}$ uses {text}, which is not known. Write it with standard commands.")
        # The converter's own serialiser leaves markup inside \text{} unescaped.
        element.text = element.text and html.unescape(element.text)
        for name in ("href", "style", "class"):
            element.attrib.pop(name, None)
    return ElementTree.tostring(root, encoding="unicode", method="html")
