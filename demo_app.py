"""The app's entry point: `streamlit run demo_app.py`."""

import streamlit as st

from condgen.app.course import HOME, LESSONS
from condgen.app.server import lifespan, style_page


def main() -> None:
    style_page()
    contents = {"": [HOME.page(default=True)]}
    for lesson in LESSONS:
        contents.setdefault(lesson.section, []).append(lesson.page())
    st.navigation(contents, expanded=True).run()


app = st.App(main, lifespan=lifespan)
