"""From a user's files to the rows that `evaluate` and `fit` learn from and test on."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mie_replica.data.reader import Reading, ReadOptions, read_sheet, read_table
from mie_replica.data.sheet import quoted
from mie_replica.data.table import Table
from mie_replica.errors import InputError
from mie_replica.model.checks import check_classes, labelled_rows
from mie_replica.model.groups import GROUP, HELD_OUT, group_numbers, originals, with_column, without_bookkeeping
from mie_replica.model.identifiers import NO_GROUP, grouping_column, identities, numbered, without_group
from mie_replica.model.prediction import unseen_levels
from mie_replica.model.recoding import features_of


@dataclass(frozen=True)
class Labelled:
    """`table` has the rows with a class. Where a column `group`s them, it starts with their `GROUP`."""

    reading: Reading
    options: ReadOptions
    group: str | None
    table: Table

    @classmethod
    def read(cls, path: Path, options: ReadOptions, target: str | None, group: str | None) -> Labelled:
        reading = read_table(path, without_group(options, group), target)
        check_classes(reading, options)
        table, column = reading.table, grouping_column(reading, group)
        if column:
            table = with_column(GROUP, numbered(identities(reading, column)), table)
        return cls(reading, options, column, labelled_rows(table))

    @property
    def group_count(self) -> int:
        return len(np.unique(group_numbers(self.table)))

    def check_folds(self, folds: int) -> None:
        """Every fold needs rows to test, and two classes to learn from."""
        pairs = np.unique(np.column_stack([group_numbers(self.table), self.table.labels]), axis=0)
        if np.sum(np.bincount(pairs[:, 1]) > 1) < 2:
            raise InputError(
                "Cross-validation needs two classes that each occur in two groups or more. "
                "Add rows, or name another --group."
            )
        if self.group_count < min(folds, len(self.table)):
            raise InputError(f"The rows form {self.group_count} groups, too few for {folds} folds. Lower --folds.")

    def remarks(self) -> list[str]:
        found = [f"Rows with the same {self.group} stay in one fold: {self.group_count:,} groups"] if self.group else []
        features = features_of(without_bookkeeping(self.table))
        if copies := len(features) - len(np.unique(originals(features.values))):
            found.append(f"Rows that repeat an earlier row's features, and stay in its fold: {copies:,}")
        return found

    def with_test_set(self, path: Path) -> tuple[Table, list[str]]:
        """The training rows, then the test set's rows that have a class; and what to say about those."""
        schema, train = self.reading.schema, self.table
        sheet = read_sheet(path, self.options, {level for field in schema.fields for level in field.levels})
        test, unseen = schema.encode(sheet, self.options, with_target=True)
        if schema.target in unseen:
            raise InputError(
                f"{path} has classes that the training rows lack. Spell each as one of {quoted(test.classes)}, "
                "or remove their rows."
            )
        test = test.rows(~test.gaps[:, -1])
        if len(np.unique(test.labels)) < 2:
            raise InputError(f"{path} needs rows of two classes to be scored. For predictions, use `mie fit`.")
        if self.group and self.group in sheet.names:
            ours, theirs = (set(identities(self.reading, self.group, each)) for each in (self.reading.sheet, sheet))
            if shared := sorted((ours & theirs) - {""}):
                raise InputError(
                    f"Both files have rows whose {self.group} is {quoted(shared)[1:-1]}, which would inflate the "
                    f"scores. Keep each group in one file; or pass --group {NO_GROUP} if they are different groups."
                )
        both = np.vstack([without_bookkeeping(train).values, test.values])
        notes = [*sheet.notes, *unseen_levels(unseen)]
        if copies := np.sum(originals(both[:, :-1])[len(train) :] < len(train)):
            notes.append(f"Test rows that repeat a training row's features, which inflates the scores: {copies:,}")
        if self.group:
            test = with_column(GROUP, np.full(len(test), np.nan), test)
        rows = train.with_values(np.vstack([train.values, test.values]))
        return with_column(HELD_OUT, np.arange(len(rows)) >= len(train), rows), notes
