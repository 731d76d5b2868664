import streamlit as st

from condgen.app import lesson, viewer
from condgen.app.course import LESSONS
from condgen.tasks.toy_trees import JANE
from condgen.views.tree import tree_data

lesson.heading("home")

for column, entry in zip(st.columns(len(LESSONS), gap="small"), LESSONS, strict=True):
    with column.container(border=True, height="stretch", gap="xxsmall"):
        st.page_link(entry.page(), label=f"**{entry.title}**")
        st.markdown(entry.question)

st.caption("Beam search on a toy model of « Jane visite l'Afrique en septembre ». Press Play.")
viewer.show(
    "tree", tree_data(JANE.generate(beam=2), JANE.generate(beam=1)) | {"bare": True}, "tree"
)
