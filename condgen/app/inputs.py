"""The widgets that take a visitor's photo or text. What was given last follows them to any page."""

import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from condgen.app import library
from condgen.app.lesson import plain
from condgen.app.presets import PHOTO_CREDITS, TEXTS, example_photos
from condgen.data.photos import open_photo
from condgen.errors import InputError
from condgen.tasks.model import Model

OWN_PHOTO = "your photo"
MOST_PILLS = 8


@dataclass(frozen=True)
class Given:
    """An input, compared by its key alone."""

    key: str
    value: Any = field(compare=False)
    is_example: bool = False  # only these may be cached for all visitors
    credit: str = ""


def photo_input() -> Given:
    """A refused file leaves a message, and the last photo in place."""
    state = st.session_state
    examples = example_photos()
    state.setdefault("photo", next(iter(examples)))
    options = [*examples, OWN_PHOTO] if "own_photo" in state else list(examples)
    with st.container(horizontal=True, vertical_alignment="center"):
        shared: dict[str, Any] = {
            "key": "photo",
            "label_visibility": "collapsed",
            "persist_state": "session",
        }
        if len(examples) > MOST_PILLS:
            st.selectbox("Photo", options, width=260, **shared)
        else:
            st.pills("Photo", options, required=True, format_func=plain, **shared)
        camera = st.popover(
            "Camera", icon=":material/photo_camera:", key="camera", on_change="rerun"
        )
        if camera.open:  # so that the browser asks for the camera only now
            shot = f"shot {state.get('uploads', 0)}"
            camera.camera_input("Take a photo", key=shot, on_change=_receive, args=(shot,))
        st.file_uploader(
            "Upload a photo",
            key=(upload := f"upload {state.get('uploads', 0)}"),
            on_change=_receive,
            args=(upload,),
            label_visibility="collapsed",
            width=220,
        )
    notice = st.empty()
    if "photo_problem" in state:
        notice.error(plain(state.pop("photo_problem")), icon=":material/error:")
    _await_encoder()

    name = state["photo"]
    if name not in examples:
        own: Given = state["own_photo"]
        return own
    credit = f"Photo: {PHOTO_CREDITS[name]}, from scikit-image." if name in PHOTO_CREDITS else ""
    return Given(f"example {name}", examples[name], is_example=True, credit=credit)


def _receive(key: str) -> None:
    state = st.session_state
    if (file := state[key]) is None:
        return
    state["uploads"] = state.get("uploads", 0) + 1  # a fresh widget, ready for the next photo
    try:
        state["own_photo"] = Given(file.file_id, open_photo(file))
        state["photo"], state["camera"] = OWN_PHOTO, False
    except InputError as error:
        state["photo_problem"] = f"{file.name[:80]}: {error}"
    finally:
        _forget_upload(file.file_id)


def _forget_upload(file_id: str) -> None:
    """Streamlit would hold the whole file until the visitor leaves; the small copy is enough."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def _await_encoder() -> None:
    bar = st.empty()
    while library.warm_up.running:
        share = library.warm_up.downloaded or 0
        doing = "Downloading the photo encoder, once: 88 MB" if 0 < share < 1 else "Loading…"
        bar.progress(share, doing)
        time.sleep(0.1)
    bar.empty()


def text_input(model: Model, label: str) -> Given:
    """A box for the visitor's own text, and presets that fill it."""
    family = next((f for f in TEXTS if model.config["recipe"].startswith(f)), model.name)
    presets = TEXTS.get(family) or {text[:30]: text for text in model.config.get("examples", [])}
    state, key, preset_key = st.session_state, f"text {family}", f"preset {family}"
    state.setdefault(key, next(iter(presets.values()), ""))
    state[preset_key] = next((name for name, text in presets.items() if text == state[key]), None)

    def use_preset() -> None:
        state[key] = presets.get(state[preset_key], state[key])

    with st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            label,
            key=key,
            placeholder=label,
            label_visibility="collapsed",
            icon=":material/edit:",
            persist_state="session",
        )
        st.pills(
            "Examples",
            presets,
            format_func=plain,
            key=preset_key,
            on_change=use_preset,
            label_visibility="collapsed",
        )
    text = state[key]
    return Given(text, text, is_example=text in presets.values())


def model_choice(place: DeltaGenerator, key: str, titles: dict[str, str]) -> str:
    """The name of one of the models in `titles`. With only one, there is nothing to show."""
    first = next(iter(titles))
    if len(titles) == 1:
        return first
    return place.segmented_control(
        "Model",
        list(titles),
        default=first,
        required=True,
        format_func=lambda name: plain(titles[name]),
        key=key,
        label_visibility="collapsed",
        persist_state="session",
    )
