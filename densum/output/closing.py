"""The end of a run: whether it may be published, and the lines that sum it up."""

from collections.abc import Sequence
from typing import Any

from densum.documents import UNREADABLE
from densum.errors import DensumError
from densum.formats.loss import Loss
from densum.output.tally import Tally
from densum.output.terminal import count
from densum.settings import Settings

# In a small run a single bad record would pass any rate.
_FEWEST_FAILURES = 10

_NOTES = {
    "noise_sentences": "Sentences left out as boilerplate, copies or mail's headers and signatures",
    "shared_ids": "Documents kept under an id that another also has",
    "unread_dates": "Dates that could not be read (their documents count as undated)",
    "nothing_new": "Summaries that are empty because there is nothing new",
    "unconverged": "Rankings that did not converge",
    "unmatched_queries": "Summaries whose query matched nothing",
    "missing_queries": "Summaries whose set has no query",
    "unused_queries": "Queries for sets that are not in the input",
}


def check_files(loss: Loss, settings: Settings) -> None:
    """Raise if the files that were lost whole are too much of the input."""
    if loss.share > settings.max_failure_rate:
        problem = f"{count(loss.files, 'file')}, {loss.share:.0%} of the input, could not be read"
        raise _refusal(f"{problem}, {_limit(settings)}", loss.causes)


def check_health(tally: Tally, loss: Loss, settings: Settings) -> None:
    """Raise if too much of the run was lost for anyone to rely on it."""
    counts = tally.counts
    unreadable = sum(tally.rejects[reason] for reason in UNREADABLE)

    def too_many(lost: int, of: int) -> bool:
        return lost >= _FEWEST_FAILURES and lost > settings.max_failure_rate * of

    limit = _limit(settings)
    # A lost file has a reject too, and is weighed by its size instead.
    lost_records = max(unreadable - loss.files, 0)
    share = loss.share + (1 - loss.share) * lost_records / max(counts["records"], 1)
    if too_many(lost_records, counts["records"]):
        problem = f"{unreadable:,} of {count(counts['records'], 'record')} are unreadable, {limit}"
    elif loss.share and share > settings.max_failure_rate:
        problem = f"unreadable files and records are {share:.0%} of the input, {limit}"
    elif too_many(counts["failed_sets"], counts["sets"]):
        problem = f"{counts['failed_sets']:,} of {count(counts['sets'], 'set')} failed, {limit}"
    elif counts["summaries"]:
        return
    elif unreadable or counts["failed_sets"]:
        problem = "no set could be summarized"
    elif loss.all_skipped:
        problem = "every file was skipped"
    elif settings.allow_empty:
        return
    else:
        problem = "there is no text to summarize (--allow-empty publishes an empty run)"
    raise _refusal(problem, [cause for _, cause in tally.causes])


def _limit(settings: Settings) -> str:
    return f"which is over --max-failure-rate ({settings.max_failure_rate:g})"


def _refusal(problem: str, causes: Sequence[str]) -> DensumError:
    listed = "".join(f"\n  {cause}" for cause in causes)
    return DensumError(f"{problem}; nothing was published{'. The first causes:' if causes else ''}{listed}")


def lines(manifest: dict[str, Any], folder: str) -> str:
    counts, times, rejects = manifest["counts"], manifest["times"], manifest["rejects"]
    summaries = "1 summary" if counts["summaries"] == 1 else f"{counts['summaries']:,} summaries"
    said = [
        f"Wrote {summaries} of {count(counts['sets'], 'set')} and {count(counts['documents'], 'document')}"
        f" to {folder} in {times['seconds']:.1f} s ({times['megabytes_per_second']:.3g} MB/s)."
    ]
    if rejects:
        by_reason = ", ".join(f"{number:,} {reason}" for reason, number in rejects.items())
        said.append(f"{count(sum(rejects.values()), 'reject')}, listed in rejects/: {by_reason}.")
    said += [f"{note}: {counts[name]:,}." for name, note in _NOTES.items() if counts[name]]
    if slowest := manifest["slowest_sets"][:3]:
        listed = (f"{row['set_id'][:60]} ({row['method']}, {row['seconds']:.2g} s)" for row in slowest)
        said.append(f"Slowest sets: {' '.join(', '.join(listed).split())}.")
    return "\n".join(said)
