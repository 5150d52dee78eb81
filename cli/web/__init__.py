"""The table in a browser. Importing a module that serves pages needs the `web` extra."""
