"""Build XML in which any text stays text."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def add(parent: Element, path: str, text: object = None, /, **attributes: str) -> Element:
    """Add nested elements, as in ``name/text``, and give the innermost its text and attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.attrib.update(attributes)
    parent.text = None if text is None else str(text)
    return parent


def xml_bytes(root: Element) -> bytes:
    """Give a whole file. A control character, which XML cannot hold, becomes a space."""
    ElementTree.indent(root)
    text = _NOT_IN_XML.sub(" ", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
