"""The compile step: from reducers to a graph of states, and from that to arrays for the kernels."""
