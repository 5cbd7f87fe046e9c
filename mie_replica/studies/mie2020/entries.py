"""Each published number in words: its verdict, the reason, and what it rests on."""

from mie_replica.report.model import Entry
from mie_replica.report.wording import ESTIMATE_MARK, MEANINGS, extent, fixed, signed
from mie_replica.stats.samples import counted, plural
from mie_replica.stats.verdicts import Verdict
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.causes import explanation, ruled_out
from mie_replica.studies.mie2020.commands import Commands
from mie_replica.studies.mie2020.comparison import Compared
from mie_replica.studies.mie2020.notes import title
from mie_replica.studies.mie2020.numbers import Number
from mie_replica.studies.mie2020.published import COMPLETE_TABLE, FRIEDMAN_TABLE, RANK_TABLES, Key


def digits(key: Key, value: float) -> str:
    if key.table == FRIEDMAN_TABLE and value < 0.01:
        return f"{value:.2E}" if value > 0 else "0"
    return f"{value:.2f}"


def _with_sd(value: str, sd: str) -> str:
    return f"{value} ({sd})" if sd else value


def papers_text(cell: Compared) -> str:
    return _with_sd(cell.printed.value, cell.printed.sd) + "*" * bool(cell.printed.starred) if cell.printed else ""


def our_text(cell: Compared) -> str:
    ours = cell.ours
    if ours.value is None:
        return ""
    star = "" if not ours.stars else "(*)" if ours.stars.too_close else "*" * ours.stars.star
    return _with_sd(digits(cell.key, ours.value) + ESTIMATE_MARK * bool(ours.sample.estimated), fixed(ours.sd)) + star


def _sentence(note: str) -> str:
    return f"{note[0].upper()}{note[1:].rstrip('.')}."


def _rests_on(key: Key, ours: Number) -> str:
    sample = ours.sample
    if key.table == COMPLETE_TABLE:
        return f"Measured, with {counted(sample.repeats, 'seed') if key.learner == 'RF' else 'one model'}."
    repeats = [len(own) for own in sample.by_dataset.values()]
    size = f"{counted(len(sample.datasets), 'dataset')}, with {extent(repeats)} {plural('repeat', max(repeats))} each"
    if not sample.estimated:
        return f"Measured on {size}."
    return f"{size}. Some or all scores are estimates on {', '.join(map(title, sample.estimated))}."


def _facts(cell: Compared) -> dict[str, str]:
    assert cell.verdict
    key, ours, stars = cell.key, cell.ours, cell.ours.stars
    what = (
        "a p-value"
        if key.table == FRIEDMAN_TABLE
        else "a mean rank"
        if key.table in RANK_TABLES.values()
        else "an accuracy"
    )
    facts = {"Verdict": f"{cell.verdict.capitalize()}: {MEANINGS[cell.verdict]}. The number is {what}."}
    if cell.difference is not None and key.table != FRIEDMAN_TABLE:
        facts["Difference"] = f"{signed(cell.difference, 2)}, ours less the paper's."
    if cell.interval:
        facts["Our interval"] = " to ".join(digits(key, end) for end in cell.interval)
    notes = list(map(_sentence, cell.notes))
    if cell.verdict is Verdict.DIFFERS and not explanation(key):
        notes.insert(0, f"Cause unknown. {ruled_out(key)}")
    if notes:
        facts["Notes" if cell.verdict in (Verdict.EXACT, Verdict.CONSISTENT) else "Reason"] = " ".join(notes)
    if stars and cell.printed:
        found = "too close to call" if stars.too_close else "yes" if stars.star else "no"
        facts["Significant"] = f"Paper: {'yes' if cell.printed.starred else 'no'}. Ours: {found} (p = {stars.p:.2g})."
    if ours.value is not None:
        facts["Rests on"] = _rests_on(key, ours)
    if ours.by_dataset:
        marks = dict.fromkeys(ours.sample.estimated, ESTIMATE_MARK)
        each = (f"{title(name)} {value:.1f}{marks.get(name, '')}" for name, value in ours.by_dataset.items())
        facts["By dataset"] = ", ".join(each)
    return facts


def entries(analysis: Analysis2020, compared: dict[Key, Compared]) -> list[Entry]:
    commands = Commands(analysis)
    return [
        Entry(
            key.anchor,
            key.name,
            papers_text(cell),
            our_text(cell),
            cell.verdict,
            cell.ours.basis,
            _facts(cell),
            commands.recomputing(cell),
        )
        for key, cell in compared.items()
        if cell.verdict
    ]
