"""What `--set KEY=VALUE` can change in any experiment. A new setting is one more entry in SETTINGS."""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from mie_replica.errors import InputError
from mie_replica.experiment import planner
from mie_replica.experiment.methods import Method
from mie_replica.experiment.splits import Holdout
from mie_replica.experiment.values import Experiment
from mie_replica.methods.combiners import VOTE, WEKAS_VOTE
from mie_replica.methods.imputers import Amelia, Mice, MissForest
from mie_replica.methods.learners import LEARNERS, Learner
from mie_replica.names import match
from mie_replica.results.plan import Plan, PlannedRow

type Changes = Mapping[str, str]
"""By a setting's key, its value as text."""
JOINT = "; "


class Values(NamedTuple):
    description: str
    parse: Callable[[str], Any]
    allowed: Callable[[Any], bool] = lambda value: True
    spell: Callable[[Any], str] = str
    """So that one value has one label, however it was typed."""


def whole_numbers(least: int, most: int) -> Values:
    return Values(f"a whole number from {least} to {most:,}", int, lambda value: least <= value <= most)


def one_of(*names: str) -> Values:
    return Values(" or ".join(names), lambda text: match("value", text, names))


SHARE = Values("a share from 0.05 to 0.95", float, lambda share: 0.05 <= share <= 0.95)
RISING_SHARES = Values(
    "one share from 0 to 1, or several in rising order, such as 0.01,0.05",
    lambda text: tuple(map(float, text.split(","))),
    lambda shares: list(shares) == sorted(set(shares)) and all(0 <= share <= 1 for share in shares),
    lambda shares: ",".join(f"{share:g}" for share in shares),
)
WEKA_OPTIONS = Values("Weka's options, such as -C 0.1", lambda text: tuple(shlex.split(text)), spell=shlex.join)


class Setting(NamedTuple):
    meaning: str
    paper: str
    """Its value in the 2020 study."""
    values: Values
    apply: Callable[[Experiment, Any], Experiment]


def in_each_method(change: Callable[[Method, Any], Method]) -> Callable[[Experiment, Any], Experiment]:
    return lambda experiment, value: replace(experiment, methods=[change(each, value) for each in experiment.methods])


def in_imputer(kind: type[Any], field: str) -> Callable[[Experiment, Any], Experiment]:
    return in_each_method(lambda method, value: method.with_imputer_settings(kind, **{field: value}))


def set_m(method: Method, m: int) -> Method:
    return replace(method, m=m) if method.m > 1 else method


def set_ties(method: Method, rule: str) -> Method:
    votes = {"first": VOTE, "probability": WEKAS_VOTE}
    return replace(method, combiner=votes[rule]) if method.combiner in votes.values() else method


def set_seed(experiment: Experiment, seed: int) -> Experiment:
    seeds = replace(experiment.protocol.seeds, seed=seed)
    return replace(experiment, protocol=replace(experiment.protocol, seeds=seeds))


def set_split(experiment: Experiment, share: float) -> Experiment:
    if not isinstance(experiment.protocol.split, Holdout):
        raise InputError("Only the 2020 study has one split into training and test rows; leave --set split out.")
    return replace(experiment, protocol=replace(experiment.protocol, split=Holdout(share)))


def set_codes(experiment: Experiment, kind: str) -> Experiment:
    return replace(experiment, protocol=replace(experiment.protocol, codes_are_numbers=kind == "numeric"))


def set_options(name: str, experiment: Experiment, options: tuple[str, ...]) -> Experiment:
    """Wherever the learner appears: alone, as a meta-learner and in a stack's base."""

    def changed(learners: Iterable[Learner]) -> tuple[Learner, ...]:
        return tuple(replace(each, options=options) if each.name == name else each for each in learners)

    methods = [
        replace(method, combiner=method.combiner._replace(base=changed(method.combiner.base)))
        for method in experiment.methods
    ]
    return replace(experiment, methods=methods, learners=changed(experiment.learners))


COUNT = whole_numbers(1, 10_000)
SETTINGS = {
    "m": Setting("How many completed copies mice and Amelia make", "5", whole_numbers(1, 1000), in_each_method(set_m)),
    "seed": Setting(
        "Another seed draws new missing values, imputations and folds", "0", Values("a whole number", int), set_seed
    ),
    "split": Setting(
        "The share of the rows to train on, drawn at random in place of the paper's split",
        "about 2/3",
        SHARE,
        set_split,
    ),
    "ties": Setting(
        "Which class wins a tied vote: `first`, or `probability` for the highest mean probability, as in Weka's Vote",
        "first",
        one_of("first", "probability"),
        in_each_method(set_ties),
    ),
    "flags.codes": Setting(
        "Whether scenarios 1 to 12 read the coded columns of the dataset Flags as `nominal` (categories) or `numeric`",
        "nominal",
        one_of("nominal", "numeric"),
        set_codes,
    ),
    "mice.iterations": Setting(
        "How many iterations mice runs (its maxit)", "20", COUNT, in_imputer(Mice, "iterations")
    ),
    "missforest.trees": Setting(
        "How many trees each of missForest's forests has (its ntree)", "300", COUNT, in_imputer(MissForest, "trees")
    ),
    "missforest.iterations": Setting(
        "The most iterations that missForest runs (its maxiter)", "5", COUNT, in_imputer(MissForest, "iterations")
    ),
    "missforest.backend": Setting(
        "The R package that grows missForest's trees: randomForest or ranger",
        "randomForest",
        one_of("randomForest", "ranger"),
        in_imputer(MissForest, "backend"),
    ),
    "amelia.ridge": Setting(
        "Amelia's ridge prior (its empri) as a share of the rows; where Amelia fails with one, the next is tried",
        "0,0.01,0.05,0.1",
        RISING_SHARES,
        in_imputer(Amelia, "ridge_shares"),
    ),
    "amelia.iterations": Setting(
        "The most iterations of Amelia's EM algorithm", "500", COUNT, in_imputer(Amelia, "longest_chain")
    ),
    **{
        name: Setting(
            f"Weka's options for {name}; empty for its defaults", "", WEKA_OPTIONS, partial(set_options, name)
        )
        for name in LEARNERS
    },
}


def parse(typed: Iterable[str]) -> dict[str, str]:
    changes: dict[str, str] = {}
    for text in typed:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, such as m=10, and was given {text!r}.")
        key = match("setting", name.strip(), SETTINGS)
        values = SETTINGS[key].values
        try:
            if not values.allowed(parsed := values.parse(value.strip())):
                raise ValueError(parsed)
        except ValueError:
            raise InputError(f"--set {key} takes {values.description}, not {value!r}.") from None
        if changes.setdefault(key, values.spell(parsed)) != values.spell(parsed):
            raise InputError(f"--set gives {key} two values; run the command once for each.")
    return changes


def changed(experiment: Experiment, changes: Changes) -> Experiment:
    for key, text in changes.items():
        experiment = SETTINGS[key].apply(experiment, SETTINGS[key].values.parse(text))
    return experiment


def label(changes: Changes) -> str:
    return JOINT.join(f"{key}={changes[key]}" for key in SETTINGS if key in changes)


def in_labels(labels: Iterable[str]) -> list[str]:
    """Each KEY=VALUE that they name, once."""
    return list(dict.fromkeys(setting for each in labels for setting in each.split(JOINT) if setting))


def plan_with(experiments: Sequence[Experiment], changes: Changes) -> Plan:
    """Each row is labelled with the settings that count for it: those without which it would be other work."""

    def planned(some: Changes) -> Plan:
        return planner.plan(changed(experiment, some) for experiment in experiments)

    def identity(row: PlannedRow) -> object:
        return row.key, *row.known.items()

    def others(key: str) -> Changes:
        return {other: text for other, text in changes.items() if other != key}

    whole = planned(changes)
    without = {key: set(map(identity, planned(others(key)).rows)) for key in changes}
    for row in whole.rows:
        row.known["settings"] = label({key: changes[key] for key in changes if identity(row) not in without[key]})
    return whole
