import streamlit as st

from condgen.app import lesson, viewer
from condgen.app.course import LESSONS
from condgen.tasks.toy_trees import JANE
from condgen.views.tree import tree_data

lesson.heading("home")

lesson_map = st.grid(3, gap="xsmall")
for entry in LESSONS:
    with lesson_map.container(border=True, gap=None):
        st.page_link(entry.page(), label=f"**{entry.title}**")
        st.markdown(entry.question)

st.caption("Beam search on a toy model of « Jane visite l'Afrique en septembre ». Press Play.")
viewer.show(
    "tree", tree_data(JANE.generate(beam=2), JANE.generate(beam=1)) | {"bare": True}, "tree"
)
