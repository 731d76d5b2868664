"""A memory network's Trace → one pane of the hops viewer."""

from condgen.data.stories import Story
from condgen.search.trace import Trace
from condgen.views.encoding import Data, pack

_DIRECTIONS = {"n": "north", "e": "east", "s": "south", "w": "west"}


def spelled_out(answer: str) -> str:
    """bAbI writes "north, then east" as "n,e"."""
    words = answer.split(",")
    if all(word in _DIRECTIONS for word in words):
        return ", then ".join(_DIRECTIONS[word] for word in words)
    return ", ".join(words)


def hops_pane(title: str, trace: Trace, story: Story) -> Data:
    return {
        "title": title,
        "question": story.question.text,
        "sentences": [
            {
                "text": fact.text,
                "unusable": fact.unusable,
                "new": fact.new,
                "on": index not in trace.source.hidden,
                "cut": index in trace.source.cut,
                "read": index not in trace.source.hidden + trace.source.cut and bool(fact.words),
            }
            for index, fact in enumerate(story.facts)
        ],
        "hops": [
            {name: pack(numbers) for name, numbers in hop.reading._asdict().items()}
            | {
                "next": pack(hop.next_query),
                "answers": [{"text": spelled_out(text), "logP": p} for text, p in hop.answers],
            }
            for hop in trace.hops
        ],
    }
