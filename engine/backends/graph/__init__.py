"""What the two back ends for games with a graph of states share: the explorer and the stepper."""

from .explorer import Graph, Keep, Watch, explore, plain_key, typed_key
from .referee import NOT_PURE, BaseReferee, checked_referee
from .stepper import TOO_LONG, GraphStepper
