"""Makes the README's picture: `python -m tools.screenshot`."""

import io

from PIL import Image

from condgen.paths import ROOT
from tools.browser import PROJECTOR, chromium, server, settle

if __name__ == "__main__":
    with chromium() as browser, server() as (address, _):
        page = browser.new_page(viewport=PROJECTOR)
        page.goto(f"{address}/captioning")
        page.locator("figcaption").wait_for()
        settle(page)
        Image.open(io.BytesIO(page.screenshot())).save(ROOT / "docs" / "app.webp", quality=88)
