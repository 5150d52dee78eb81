"""The bytes of a `.t21` file, as `docs/format.md` specifies them."""
