"""What the two back ends for games with a graph of states share: the explorer and the stepper."""

from .explorer import Graph, Keep, Watch, explore
from .referee import NOT_PURE, BaseReferee, checked_referee
from .state_keys import as_it_is, with_its_types
from .stepper import TOO_LONG, GraphStepper
