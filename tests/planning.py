"""Plans and rows as the commands make them."""

from mie_replica.engine.in_memory import materialise
from mie_replica.experiment.planner import prepare
from mie_replica.experiment.values import Trial
from mie_replica.studies.catalogue import STUDIES
from mie_replica.studies.files import find_datasets
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.protocol import PROTOCOLS, SCENARIOS


def plan(study="2020", preset="quick", **choices):
    selection = STUDIES[study].select(preset, **choices)
    return STUDIES[study].plan(selection, find_datasets(STUDIES[study], selection))


def train_and_test(name, scenario, repeat=1, data_dir=None):
    trial = Trial(DATASETS[name].dataset(data_dir), PROTOCOLS["published"], SCENARIOS[scenario], repeat)
    _, [training] = prepare(trial)
    return materialise([training.train, training.test])
