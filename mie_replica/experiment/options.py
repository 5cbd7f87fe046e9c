"""Has Weka try a user's options before any work rests on them. Only Weka knows which it takes."""

from dataclasses import replace

from mie_replica.bridges import weka
from mie_replica.engine.doctor import small_table
from mie_replica.engine.executors.process import Process
from mie_replica.errors import InputError, MethodError
from mie_replica.experiment.settings import WEKA_OPTIONS, Changes
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.learners import LEARNERS, Learner

TRIAL_SECONDS = 300


def try_learner(learner: Learner, saved: bool) -> None:
    table = small_table()
    model = learner.fit(table, Attempt())
    learner.predict_proba(weka.load(weka.save(model)) if saved else model, table, Attempt())


def check_weka_options(changes: Changes, saved: bool = False) -> None:
    """With `saved`, the model also has to work from a model file."""
    for name in changes.keys() & LEARNERS.keys():
        learner = replace(LEARNERS[name], options=WEKA_OPTIONS.parse(changes[name]))
        with Process() as process:
            for through_file in (False, True) if saved else (False,):
                try:
                    process.call(try_learner, learner, through_file, timeout=TRIAL_SECONDS)
                except MethodError as error:
                    cause = "gives a model that a model file cannot hold" if through_file else f"fails ({error})"
                    raise InputError(
                        f"--set {name}={changes[name]} {cause}; choose other options of {learner.classname}."
                    ) from error
