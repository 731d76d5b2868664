"""The lessons, in the order of the lecture."""

from typing import NamedTuple

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from condgen.paths import PAGES


class Lesson(NamedTuple):
    stem: str  # of its script, its prose and its URL
    title: str
    icon: str
    section: str = ""
    question: str = ""

    def page(self, default: bool = False) -> StreamlitPage:
        script = PAGES / f"{self.stem}.py"
        return st.Page(script, title=self.title, icon=f":material/{self.icon}:", default=default)


HOME = Lesson("home", "Home", "home")
BEAM_SEARCH = Lesson(
    "beam_search", "Beam search", "account_tree", "Decoding", "How is the output searched for?"
)
LESSONS = [
    Lesson(
        "encoder_decoder",
        "Encoder–decoder",
        "compress",
        "One vector",
        "Can one vector hold a whole sentence?",
    ),
    Lesson(
        "translation", "Translation", "translate", "Attention", "Which tokens does each word read?"
    ),
    Lesson("dates", "Dates", "calendar_month", "Attention", "Which letters decide the month?"),
    Lesson("captioning", "Captioning", "image", "Attention", "Where does each word look?"),
    Lesson("memory", "Memory networks", "psychology", "Memory", "Which facts answer a question?"),
    BEAM_SEARCH,
]
