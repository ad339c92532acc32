"""The README's chart of quality against speed: python -m benchmarks.chart FOLDER OUTPUT.png"""

import os
import sys
import tempfile
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from statistics import fmean, median

from matplotlib.figure import Figure

from benchmarks import corpora, peers
from benchmarks.one_core import in_process
from densum.evaluation.scoring import score_set

PEERS = {"sumy": "sumy LexRank", "scikit-learn": "scikit-learn LexRank"}
OWN = {
    "coverage": "densum (coverage)",
    "lexrank": "lexrank",
    "densgsd": "densgsd",
    "dpsc": "dpsc",
    "lead": "lead",
}


def main(folder: Path, output: Path) -> None:
    sets, references = corpora.read_sets(folder), corpora.read_references(folder)
    texts = [[document.text for document in own] for own in sets.values()]
    # One corpus is over in a tenth of a second, which would measure little but the start.
    grown = [
        [row["text"] for row in own] for _, own in groupby(corpora.repeated(sets, 30), itemgetter("set_id"))
    ]
    figure = Figure((7.2, 3.5), dpi=130, layout="constrained")
    axes = figure.subplots()
    for name, label in (PEERS | OWN).items():
        speed, summaries = in_process(name, texts)
        speed = speed if name == "sumy" else median(in_process(name, grown)[0] for _ in range(3))
        scored = (
            score_set([text], references[key], "en", words=100, bytes=None)[0]
            for key, text in zip(sets, summaries, strict=True)
        )
        point = speed, 100 * fmean(one["rouge-2"].recall for one in scored)
        print(f"{name}: {point[0]:.3g} MB/s, ROUGE-2 recall {point[1]:.2f}")
        colour, is_default = "#777777" if name in PEERS else "#1f5fa8", name == "coverage"
        axes.scatter(*point, color=colour, s=90 if is_default else 30)
        side = -1 if name in ("lexrank", "scikit-learn") else 1
        axes.annotate(
            label, point, (8 * side, 0), textcoords="offset points", va="center", color=colour,
            ha="left" if side > 0 else "right", weight="bold" if is_default else "normal",
        )  # fmt: skip
    axes.set(
        xscale="log", xlim=(0.015, 120), xlabel="MB of text a second, on one core", ylabel="ROUGE-2 recall"
    )
    axes.set_title(f"{folder.name.upper().replace('DUC', 'DUC ')}, 100 words", loc="left")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(y=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(output)


if __name__ == "__main__":
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with tempfile.TemporaryDirectory() as scratch:
        peers.untrained_punkt(Path(scratch))
        main(*map(Path, sys.argv[1:]))
