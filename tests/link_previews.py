"""Remake the PNG pictures that a chat shows under a table's link, as chats do not read SVG.

Run `.venv/bin/python -m tests.link_previews`.
"""

from io import BytesIO

from PIL import Image

from tests.support.browser import launch_chromium
from tests.support.server import ROOT

if __name__ == "__main__":
    with launch_chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 630})
        for drawing in (ROOT / "static/img/previews").glob("*.svg"):
            page.goto(drawing.as_uri())
            picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
            # Some chats drop a picture of over 300 kB.
            picture.quantize().save(drawing.with_suffix(".png"), optimize=True)
