"""From counts to rates, intervals and verdicts."""
