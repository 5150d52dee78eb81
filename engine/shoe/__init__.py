"""Blackjack's machinery: the table, the shoe, charts, counting, kernels and the solver.

None of it holds a rule. Those are in `games/blackjack.py`.
"""
