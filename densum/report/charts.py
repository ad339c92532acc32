"""The report's charts. Each is an SVG image in a data URI, where a browser runs nothing."""

import base64
import io
import warnings
from collections.abc import Sequence
from itertools import cycle

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from densum.evaluation.means import Means, ranked
from densum.evaluation.rouge import METRICS
from densum.output.terminal import printable
from densum.report.sets import ShownSet

_INK, _MUTED, _RULE, _ACCENT = "#1f2933", "#616e7c", "#e1e4e8", "#17607d"
# Okabe and Ito's colours, with a marker each, so that no two lines differ by colour alone.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", _INK, _MUTED]
_MARKERS = "os^Dv<>P"
_WIDTH = 10.5
_LABEL_CHARACTERS = 18

_styled = matplotlib.rc_context({
    "text.parse_math": False,  # A set's id may hold dollar signs.
    "text.usetex": False,
    "svg.fonttype": "none",  # The browser draws the text, and has fonts for more scripts.
    "svg.hashsalt": "densum",  # The same run gives the same bytes.
    "font.size": 9, "text.color": _INK, "axes.titlesize": 9, "axes.labelcolor": _MUTED,
    "axes.edgecolor": _RULE, "axes.spines.top": False, "axes.spines.right": False, "grid.color": _RULE,
    "xtick.color": _RULE, "ytick.color": _RULE, "xtick.labelcolor": _MUTED, "ytick.labelcolor": _INK,
    "figure.constrained_layout.use": True, "legend.frameon": False,
})  # fmt: skip


@_styled
def rouge_chart(means: Means) -> str:
    """A panel for each metric, with each method's mean and interval."""
    methods = ranked(means)
    figure = Figure((_WIDTH, 0.7 + 0.22 * len(methods)))
    panels = figure.subplots(1, len(METRICS), sharey=True, gridspec_kw={"wspace": 0.1})
    for row, (method, scores) in enumerate(methods.items()):
        colour = _ACCENT if method == means["best"] else "#9aa5b1"
        for panel, score in zip(panels, scores, strict=True):
            panel.plot([100 * score["low"], 100 * score["high"]], [row, row], color=colour)
            panel.plot(100 * score["mean"], row, "o", color=colour, markersize=5)
    for panel, metric in zip(panels, METRICS, strict=True):
        panel.set(title=metric.upper(), ylim=(len(methods) - 0.5, -0.5))
        panel.set_yticks(range(len(methods)), methods)
        panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        panel.grid(axis="x")
    return _image(figure)


@_styled
def iterations_chart(sets: Sequence[ShownSet], methods: Sequence[str]) -> str:
    """A line for each method across the sets, broken where the method rejected one."""
    figure = Figure((_WIDTH, 3.2))
    panel = figure.subplots()
    for method, colour, marker in zip(methods, cycle(_COLOURS), cycle(_MARKERS)):
        counts = [one.iterations.get(method, {}).get("iterations", float("nan")) for one in sets]
        panel.plot(counts, label=method, color=colour, marker=marker, markersize=4, linewidth=1.2)
    labels = [_label(one.id) for one in sets]
    panel.set_xticks(range(len(sets)), labels, rotation=35, ha="right", rotation_mode="anchor")
    panel.set(ylabel="iterations", ylim=(0, 1.1 * panel.get_ylim()[1]))
    panel.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    panel.grid(axis="y")
    figure.legend(loc="outside right upper")
    return _image(figure)


def _label(set_id: str) -> str:
    """Long ids often share their start or their end, so both are kept."""
    half = _LABEL_CHARACTERS // 2
    short = set_id if len(set_id) <= _LABEL_CHARACTERS else f"{set_id[:half]}…{set_id[-half:]}"
    return printable(" ".join(short.split()))


def _image(figure: Figure) -> str:
    svg = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # About glyphs that only matplotlib's own font lacks.
        figure.savefig(svg, format="svg", transparent=True, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
