"""An evaluation's result: each method's means, as `rouge/_means.json` stores them and as they are printed."""

import json
from itertools import product
from typing import Any

from densum.errors import DensumError
from densum.evaluation.rouge import METRICS, Score
from densum.evaluation.statistics import intervals, paired_p
from densum.evaluation.totals import Gap, Totals
from densum.output.terminal import count

MEANS = "_means.json"
type Means = dict[str, Any]

_DECISIVE_METRIC = "rouge-2"
_SIGNIFICANT = 0.05
_COLUMNS = list(product(METRICS, Score._fields))
_GAPS = {
    Gap.NO_REFERENCE: "Sets with no reference, left out",
    Gap.NO_SET: "Sets that have references but are not in the run, left out",
    Gap.REJECTED: "Sets that a method rejected, which score 0 for that method",
    Gap.UNREADABLE: "References that could not be read, left out",
}


def means_of(totals: Totals) -> Means:
    """Raises `DensumError` if no set was scored."""
    if not totals.sets.any():
        raise DensumError(_why_nothing_matched(totals))
    scores, sets = totals.by_bucket()
    weights = sets.astype(float)
    # With no limit on length, recall would reward the method that picks the longest sentences.
    measure = "recall" if any(totals.limit.values()) else "f"
    decisive = scores[:, :, _COLUMNS.index((_DECISIVE_METRIC, measure))].T
    best = int((decisive @ weights).argmax())

    methods: dict[str, Any] = {}
    for number, method in enumerate(totals.methods):
        p = None if number == best else paired_p(decisive[number] - decisive[best], weights)
        methods[method] = {"p": p} | {metric: {} for metric in METRICS}
        for (metric, kind), found in zip(_COLUMNS, intervals(scores[:, number], weights), strict=True):
            methods[method][metric][kind] = found._asdict()
    return {
        "sets": int(sets.sum()),
        "limit": totals.limit,
        "measure": measure,
        "best": totals.methods[best],
        "methods": methods,
        "gaps": totals.named_gaps(),
    }


def as_json(means: Means) -> str:
    bare = {
        method: {metric: {kind: own[metric][kind]["mean"] for kind in Score._fields} for metric in METRICS}
        for method, own in means["methods"].items()
    }
    return json.dumps(bare, indent=2)


def as_table(means: Means) -> str:
    """A line of means for each method, with the intervals on the line below."""
    rows = [["method", *map(str.upper, METRICS), "against the best"]]
    for method, scores in ranked(means).items():
        rows.append([method, *(f"{100 * one['mean']:.2f}" for one in scores), verdict(means, method)])
        rows.append(["", *(f"{100 * one['low']:.2f}-{100 * one['high']:.2f}" for one in scores), ""])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
    return "\n".join([caption(means), "", *lines, "", about_the_test(means)])


def ranked(means: Means) -> dict[str, list[dict[str, float]]]:
    """The interval of each metric in the measure that counts, by method, best first."""
    methods, measure = means["methods"], means["measure"]
    order = sorted(methods, key=lambda method: -methods[method][_DECISIVE_METRIC][measure]["mean"])
    return {method: [methods[method][metric][measure] for metric in METRICS] for method in order}


def verdict(means: Means, method: str) -> str:
    p = means["methods"][method]["p"]
    if p is None:
        return "best"
    shown = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    return f"{'worse' if p < _SIGNIFICANT else 'unclear'} ({shown})"


def caption(means: Means) -> str:
    cut = "".join(f", cut at {limit:,} {unit}" for unit, limit in means["limit"].items() if limit)
    return f"Mean {_measure(means)} in percent over {count(means['sets'], 'set')}{cut}, with 95% intervals."


def about_the_test(means: Means) -> str:
    decisive = f"{_DECISIVE_METRIC.upper()} {_measure(means)}"
    return f'The best has the highest {decisive}; "worse" is p < {_SIGNIFICANT} in a paired test against it.'


def notes(means: Means) -> list[str]:
    """A line for each kind of gap that was found."""
    lines = []
    for gap, about in _GAPS.items():
        number, names = means["gaps"][gap]["count"], means["gaps"][gap]["names"]
        listed = [" ".join(name.split())[:200] for name in names] + ["..."] * (number > len(names))
        lines += [f"{about}: {number:,} ({'; '.join(listed)})."] if number else []
    return lines


def _measure(means: Means) -> str:
    return "F" if means["measure"] == "f" else "recall"


def _why_nothing_matched(totals: Totals) -> str:
    in_run, in_references, unreadable = (
        totals.names[gap] for gap in (Gap.NO_REFERENCE, Gap.NO_SET, Gap.UNREADABLE)
    )
    if not in_run:
        return "the run has no sets to evaluate"
    if not in_references:
        return "no reference could be read" + "".join(f"; see {name}" for name in unreadable[:1])
    return (
        f"no set of the run has a reference: the run has ids such as {in_run[0]!r},"
        f" and the references such as {in_references[0]!r}"
    )
