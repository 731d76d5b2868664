"""Curves and bars, in the viewers' palette."""

import html
from collections.abc import Mapping, Sequence
from statistics import fmean

import plotly.graph_objects as go

ATTENTION, PROBABILITY, FINISHED, GREEDY = "#e69f00", "#2f86c9", "#009e73", "#cc79a7"
_LINES = [
    (GREEDY, "square"),
    (FINISHED, "diamond"),
    (PROBABILITY, "triangle-up"),
    (ATTENTION, "circle"),
]


def bleu_by_length(bands: Mapping[str, Mapping[str, Mapping[str, float]]]) -> go.Figure:
    """`bands` maps a model's title to its card's figures by source length."""
    figure = _figure("Words in the source", "BLEU", height=360)
    for (title, figures), (colour, symbol) in zip(bands.items(), _LINES, strict=True):
        figure.add_scatter(
            x=[f"{band}<br>({row['pairs']:,} pairs)" for band, row in figures.items()],
            y=[row["BLEU"] for row in figures.values()],
            name=title,
            line={"color": colour, "width": 3},
            marker={"symbol": symbol, "size": 11},
        )
    return figure.update_layout(
        hovermode="x unified", legend_traceorder="reversed", yaxis_rangemode="tozero"
    )


def probability_bars(
    labels: Sequence[str], probabilities: Sequence[float], x: str, y: str
) -> go.Figure:
    figure = _figure(x, y, height=260)
    figure.add_bar(
        y=probabilities,
        texttemplate="%{y:.2f}",
        marker_color=PROBABILITY,
        hoverinfo="skip",
        textfont_size=15,
        textposition="outside",
    )
    figure.update_xaxes(
        tickvals=list(range(len(labels))),
        ticktext=[html.escape(t, quote=False) for t in labels],
        tickangle=0,
    )
    return figure.update_yaxes(range=[0, 1.15])


def errors_by_task(errors: Mapping[str, Sequence[float]], tasks: Sequence[str]) -> go.Figure:
    """One row a model, one column a task, and the mean first."""
    figure = _figure("", "", height=190 + 30 * len(errors))
    figure.add_heatmap(
        x=["Mean", *(f"{number}. {task}" for number, task in enumerate(tasks, start=1))],
        y=[html.escape(title) for title in errors],
        z=[[fmean(row), *row] for row in errors.values()],
        zmin=0,
        zmax=100,
        texttemplate="%{z:.1f}",
        textfont_size=13,
        colorscale=[[0, "#eef3f8"], [0.3, "#8fbde2"], [1, "#0b3f6b"]],
        colorbar={"thickness": 10, "ticksuffix": "%"},
        xgap=2,
        ygap=2,
        hovertemplate="%{y}, %{x}: %{z:.1f}%<extra></extra>",
    )
    return figure.update_xaxes(tickangle=-45, tickfont_size=13).update_yaxes(autorange="reversed")


def _figure(x: str, y: str, height: int) -> go.Figure:
    axis = {"fixedrange": True, "tickfont_size": 15, "title_font_size": 16}
    figure = go.Figure(
        layout={"height": height, "margin": {"t": 10, "b": 10}, "legend_font_size": 16}
    )
    return figure.update_xaxes(title_text=x, **axis).update_yaxes(title_text=y, **axis)
