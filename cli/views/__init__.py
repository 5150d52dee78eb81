"""How results look: in a terminal, as JSON or CSV, and as a page."""
