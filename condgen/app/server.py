"""What is set up once for the server, and once for each page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser

from condgen.app.library import start_warming_up

SIDEBAR_WIDTH = 210


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Starlette would move an upload of over 1 MB to a temporary file; 0 keeps it in memory.
    MultiPartParser.spool_max_size = 0
    start_warming_up()
    yield


def style_page() -> None:
    here = Path(__file__).parent
    # Without an icon of our own, the browser would fetch each lesson's from Google Fonts.
    icon = (here / "icon.svg").read_text("utf-8")
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=SIDEBAR_WIDTH)
    st.html(here / "page.css")
