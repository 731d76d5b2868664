"""The widgets for a story and its question, and a visitor's edits to single sentences."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from condgen.app.lesson import plain, prose
from condgen.data.babi import TASKS
from condgen.data.stories import QUESTIONS, SPARES, split_story
from condgen.data.text import split_sentences
from condgen.tasks.memory import MEMORY_SIZE, StoryReader

OPENING_TASK = TASKS[1]


def story_input() -> str:
    """The story with its question last, as the model takes it."""
    state = st.session_state

    def use_example() -> None:
        *facts, question = split_story(prose("stories")[state.get("task", OPENING_TASK)])
        state["story"], state["question"] = "\n".join(facts), question

    if "story" not in state:
        use_example()
    st.selectbox(
        "Example",
        TASKS,
        index=TASKS.index(OPENING_TASK),
        format_func=lambda task: f"{TASKS.index(task) + 1}. {task}",
        key="task",
        on_change=use_example,
        persist_state="session",
    )
    story = st.text_area("Story", key="story", height=270, persist_state="session")
    question = st.text_input("Question", key="question", persist_state="session")
    return f"{story}\n{question}"


def vocabulary_button(model: StoryReader) -> None:
    with st.popover("What it can read", icon=":material/menu_book:"):
        st.markdown(
            f"Up to {len(SPARES)} names, places and objects of your own, the last {MEMORY_SIZE} "
            f"sentences, and these words:\n\n{plain(', '.join(sorted(model.words)))}\n\n"
            "**Questions**\n\n" + "\n".join(f"- {form}" for form in QUESTIONS)
        )


@dataclass
class StoryEdits:
    about: str  # the story and question that these edits apply to
    sentences: list[str] = field(default_factory=list)  # empty until something is edited
    off: list[int] = field(default_factory=list)

    def apply(self, action: dict[str, Any]) -> None:
        """The viewer sends the whole story as it should now be."""
        rows = [
            (sentence, row["on"])
            for row in action.get("rows", [])
            for sentence in split_sentences(row["text"])
        ]
        self.sentences = [sentence for sentence, _ in rows]
        self.off = [index for index, (_, on) in enumerate(rows) if not on]


def story_edits(story: str) -> StoryEdits:
    if "story edits" not in st.session_state or st.session_state["story edits"].about != story:
        st.session_state["story edits"] = StoryEdits(story)
    edits: StoryEdits = st.session_state["story edits"]
    return edits
