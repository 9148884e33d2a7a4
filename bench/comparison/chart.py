"""The rates as bars in SVG, one panel for each case."""

from pathlib import Path
from xml.etree import ElementTree

from cases import CEILING, HOLDFAST
from report import Medians, label, rounded

# The background is clear, and these stand out from white and from black alike.
INK, OURS, PEER = "#767c85", "#2f81f7", "#969ca5"
WIDTH, BARS_LEFT, LONGEST_BAR, ROW, BAR_HEIGHT, GAP = 770, 270, 430, 24, 16, 6


def add(parent: ElementTree.Element, tag: str, content: str = "", **attributes: object) -> None:
    named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    ElementTree.SubElement(parent, tag, named).text = content


def draw(medians: Medians, path: Path) -> None:
    image = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "fill": INK,
                                        "font-family": "sans-serif", "font-size": "13"})
    baseline = ROW
    add(image, "text", "Orders, or reads, a second. Each case has its own scale.", x=BARS_LEFT, y=baseline)
    for title, case in medians.items():
        baseline += ROW + 2 * GAP
        add(image, "text", title, x=BARS_LEFT, y=baseline, font_weight="bold")
        fastest = max(figures["rate"] for figures in case.values())
        for name, figures in case.items():
            baseline += ROW
            length = round(LONGEST_BAR * figures["rate"] / fastest)
            colour = OURS if name == HOLDFAST else PEER
            add(image, "text", label(name, figures), x=BARS_LEFT - GAP, y=baseline, text_anchor="end")
            # Hollow, since it does not do the job.
            add(image, "rect", x=BARS_LEFT, y=baseline - BAR_HEIGHT * 3 // 4, width=length, height=BAR_HEIGHT,
                stroke=colour, fill="none" if name == CEILING else colour)
            add(image, "text", rounded(figures["rate"]), x=BARS_LEFT + length + GAP, y=baseline)
    height = baseline + ROW
    image.attrib |= {"width": str(WIDTH), "height": str(height), "viewBox": f"0 0 {WIDTH} {height}"}
    ElementTree.indent(image)
    path.write_text(ElementTree.tostring(image, encoding="unicode") + "\n", encoding="utf-8")
