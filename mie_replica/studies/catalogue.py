"""The studies that can be planned and run."""

from mie_replica.studies.audit.protocol import STUDY as AUDIT
from mie_replica.studies.binary2017.protocol import STUDY as BINARY_2017
from mie_replica.studies.mie2020.protocol import STUDY as MIE_2020

STUDIES = {study.name: study for study in (MIE_2020, BINARY_2017, AUDIT)}
