"""The parts of a `Rules` game's match. A graph speeds them up, but only exact values need one."""
