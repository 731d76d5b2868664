"""Cards and measured figures as lines of text, for the pages and the command line."""

from collections.abc import Mapping
from typing import Any


def describe_figures(figures: Mapping[str, Any]) -> dict[str, str]:
    """One line for the plain figures, and one for each group of them."""
    plain = [
        f"{name}: {value}" for name, value in figures.items() if not isinstance(value, Mapping)
    ]
    lines = {"": " · ".join(plain)} if plain else {}
    for name, group in figures.items():
        if isinstance(group, Mapping):
            for inner, line in describe_figures(group).items():
                lines[f"{name} {inner}".strip()] = line
    return lines


def describe_card(card: Mapping[str, Any]) -> dict[str, str]:
    training = card["training"]
    minutes = sum(epoch["seconds"] for epoch in training["history"]) / 60
    figures = {name or "Measured": line for name, line in describe_figures(card["figures"]).items()}
    return {
        "Data": card["data"],
        "Terms": card["terms"],
        "Training": f"{training['parameters']:,} parameters, {training['examples']:,} examples, "
        f"{training['epochs']} epoch(s) in {minutes:.0f} min, seed {training['seed']}",
        **figures,
    }
