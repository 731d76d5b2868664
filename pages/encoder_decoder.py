import streamlit as st

from condgen.app import inputs, lesson, library, viewer
from condgen.app.card import card_button
from condgen.app.runs import encoded, sentence_of
from condgen.models.decoder import Decoder
from condgen.models.text_encoder import TextEncoder
from condgen.tasks.translation import Translator
from condgen.views.charts import bleu_by_length
from condgen.views.conditioning import conditioning_card
from condgen.views.encoding import source_labels

WAYS = {
    "First state": "fr-en-first-state",
    "Transformed first state": "fr-en-transformed",
    "Every step": "fr-en-every-step",
    "Attention": "fr-en-attention",
}

heading = lesson.heading("encoder_decoder")
models = {title: library.model(name, Translator) for title, name in WAYS.items()}
card_button(heading, *models.values())

reader = models["Attention"]  # the four share one vocabulary
text = inputs.text_input(reader, "A French sentence")
with lesson.refusals():
    sentence = sentence_of(reader, text)
    [(read, _)] = encoded(reader, sentence).parts
    lesson.show_notes(read.notes)
    picture = st.container()
    tokens = source_labels(read)[:-1]
    masked = st.pills(
        "What if: mask source tokens",
        range(len(tokens)),
        format_func=lambda position: lesson.plain(tokens[position]),
        selection_mode="multi",
        key=f"masked {sentence.key}",
    )
    runs = {"Before:": [], "Masked:": masked} if masked else {"": []}
    cards = [
        conditioning_card(
            title,
            model.network.decoder.config,
            {label: model.generate(encoded(model, sentence, hide)) for label, hide in runs.items()},
        )
        for title, model in models.items()
    ]
    with picture:
        viewer.show("conditioning", {"cards": cards}, "ways")

st.subheader("Quality against length", anchor=False)
bands = {title: model.card["figures"]["by source length"] for title, model in models.items()}
st.plotly_chart(bleu_by_length(bands), config={"displayModeBar": False})
st.caption("Recorded by `condgen evaluate`, on held-out Tatoeba pairs at beam 5.")

lesson.ending("encoder_decoder", Decoder.start, Decoder.read, Decoder.forward, TextEncoder.forward)
