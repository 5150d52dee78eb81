"""What the two back ends for games with a graph of states share: the explorer and the stepper."""

from .explorer import Graph, Keep, Watch, as_it_is, explore, with_its_types
from .referee import NOT_PURE, BaseReferee, checked_referee
from .stepper import TOO_LONG, GraphStepper
