"""The plain path: one round, one step at a time, through the reducers.

It serves play, replay and the audit's explanations, and it is the reference for the kernels.
"""
