"""The papers' ways to cut a dataset into training and test rows."""

from dataclasses import dataclass, field

from mie_replica.engine.graph import Task, View, nearest_tasks
from mie_replica.experiment.learning import CrossValidate, Models
from mie_replica.experiment.methods import Method
from mie_replica.experiment.partitions import Divide, Folds, Stratified
from mie_replica.experiment.training import Training
from mie_replica.experiment.values import Split, Trial
from mie_replica.experiment.views import Rows, RowsInOrder, Subsample, Subsampled
from mie_replica.methods.learners import Learner


@dataclass(frozen=True)
class Holdout(Split):
    """One split, in which only the training rows lose values. Without a `share`, it is the dataset's own."""

    share: float | None = None

    def parts(self, trial: Trial) -> tuple[Rows, Rows]:
        if self.share is None:
            return Divide(trial.source, trial.dataset.split).rows()
        return Divide(trial.source, Stratified(self.share, trial.protocol.seeds.numbered(1))).rows()

    def exposed(self, trial: Trial) -> View:
        train, _ = self.parts(trial)
        return train

    def kept(self, trial: Trial, train: View, test: View) -> tuple[View, View]:
        """A cut-down copy loses its values at full size, since the authors' recipe depends on the number of rows."""
        if not (cut := trial.dataset.cut):
            return train, test
        return (
            Subsampled(trial.source, Subsample(train, cut.train_rows, "train_rows")),
            Subsampled(trial.source, Subsample(test, cut.test_rows, "test_rows")),
        )

    def sizing(self, trial: Trial) -> tuple[Task, ...]:
        kept = self.kept(trial, *self.parts(trial))
        return tuple(dict.fromkeys([*super().sizing(trial), *nearest_tasks(kept)]))

    def trainings(self, trial: Trial, gapped: View) -> list[Training]:
        train, test = self.parts(trial)
        truth, _ = self.kept(trial, train, test)
        return [Training(*self.kept(trial, gapped, test), trial.protocol, trial.place, truth)]


@dataclass(frozen=True)
class CrossValidation(Split):
    """Each fold's training rows are imputed by themselves. Its test rows are complete."""

    count: int

    def folds(self, trial: Trial) -> Folds:
        seeds = trial.protocol.seeds
        seed = seeds.hashed(seeds.folds, **trial.place) if seeds.folds else seeds.numbered(trial.repeat)
        return Folds(trial.source, self.count, seed)

    def trainings(self, trial: Trial, gapped: View) -> list[Training]:
        folds, complete = self.folds(trial), trial.source
        return [
            Training(
                # The hot deck follows the order of the rows, which should not depend on when they are imputed.
                folds.train(gapped, fold, RowsInOrder),
                folds.test(complete, fold),
                trial.protocol,
                trial.place | {"fold": fold},
                truth=folds.train(complete, fold, RowsInOrder),
            )
            for fold in range(self.count)
        ]


class ImputeThenCrossValidate(CrossValidation):
    """The whole dataset is imputed, test rows included, before the folds are cut."""

    def trainings(self, trial: Trial, gapped: View) -> list[Training]:
        complete, place = trial.source, trial.place | {"fold": 0}
        return [TrainingOnAllFolds(gapped, complete, trial.protocol, place, complete, folds=self.folds(trial))]


@dataclass(eq=False)
class TrainingOnAllFolds(Training):
    folds: Folds = field(kw_only=True)

    def fits(self, method: Method, learner: Learner) -> Models:
        count, seed = self.folds.count, self.folds.seed
        return tuple(CrossValidate(copy, learner, count, seed, self.test) for copy in self.copies(method))
