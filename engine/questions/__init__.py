"""What can be asked about a round: its fields, conditions on them, and reducers of your own."""
