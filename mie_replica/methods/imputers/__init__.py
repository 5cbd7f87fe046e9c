"""The imputers. Each call gives one completed copy."""

from mie_replica.methods.imputers.amelia import Amelia
from mie_replica.methods.imputers.base import Imputed, Imputer
from mie_replica.methods.imputers.mice import Mice
from mie_replica.methods.imputers.missforest import MissForest
from mie_replica.methods.imputers.r_function import RFunction
from mie_replica.methods.imputers.rfimpute import RfImpute
from mie_replica.methods.imputers.simple import HotDeck, MeanOrMode

__all__ = ["Amelia", "HotDeck", "Imputed", "Imputer", "MeanOrMode", "Mice", "MissForest", "RFunction", "RfImpute"]
