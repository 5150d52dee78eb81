"""The tables of a list of settings, with a row for each combination."""

from typing import Any

from twentyone.engine import Tables
from twentyone.engine.stats import pick_words, setting_words, some_rules
from twentyone.engine.text import sentence

from ..flags import TableFormat
from ..terminal import paragraph, say
from . import captions, sheets
from .captions import AnyTable
from .data import print_csv, print_json, table_data
from .drawing import Sheet, sheet_of, show_sheet
from .screens import show_table, without_compiling
from .sheets import Measure


def answer_cell(table: AnyTable) -> Any:
    """The cell of the table's best rule, or else the one that its screen is about."""
    keys = [lead.cell.key for lead in table.answers[:1]]
    return next((cell for cell in table.cells if cell.key in keys), captions.focus(table))


def answer_measure(table: AnyTable) -> Measure:
    return sheets.measures(table)[-1]


def _answer(table: AnyTable) -> dict[str, str]:
    if not captions.counted(table):
        return {"Answer": table.conclusion}
    cell, words = answer_cell(table), [pick_words(lead, table.swept) for lead in table.answers]
    if rivals := [rule for lead in table.answers for rule in lead.unsure_of]:
        words.append(f"{sentence(some_rules(rivals))} may be better.")
    return {"Answer": " ".join(words)} | answer_measure(table).columns(cell)


def title(tables: Tables) -> str:
    varied = " and ".join(name.replace("_", " ") for name in tables.settings[0])
    sizes = {
        getattr(cell, "rounds", 0) + getattr(cell, "left_out", 0)
        for t in tables
        for cell in t.cells
    }
    source = " to ".join(f"{size:,}" for size in sorted({min(sizes or [0]), max(sizes or [0])}))
    source = f"{source} rounds each. Seed: {tables.seed}" if any(sizes) else "Exact values."
    return f"{sentence(tables[0].game)}, by {varied}. {source}"


def summary(tables: Tables) -> Sheet:
    rows = [
        {f"{sentence(name.replace('_', ' '))} ": str(value) for name, value in settings.items()}
        | _answer(table)
        for settings, table in zip(tables.settings, tables, strict=True)
    ]
    columns = dict.fromkeys((column for row in rows for column in row), "")
    headings = {answer_measure(table).title for table in tables if captions.counted(table)}
    return sheet_of(headings.pop() if len(headings) == 1 else "", [columns | row for row in rows])


def notes(tables: Tables) -> list[str]:
    """Who plays, if that is the same for all, and each remark on an answer once."""
    counted = [table for table in tables if captions.counted(table)]
    setups = {captions.setup(t, t.cells[0], captions.varied_axes(t)) for t in counted}
    worst = any(lead.opponents > 1 for table in tables for lead in table.answers)
    return [
        *(setups if len(setups) == 1 else ()),
        *["Each figure is that rule's against its hardest opponent."] * worst,
        *dict.fromkeys(
            f"With {setting_words(settings)}: {remark}"
            for settings, table in zip(tables.settings, tables, strict=True)
            for remark in table.remarks
        ),
    ]


def show_result(found: AnyTable | Tables, form: TableFormat, *, brief: bool, full: bool) -> None:
    """What `sweep` or `solve` has found."""
    if not isinstance(found, Tables):
        show_table(found, form, brief=brief, full=full)
    elif form.json:
        print_json({"tables": [table_data(table) for table in found]})
    elif form.csv:
        print_csv(found.rows())
    elif brief or full or found[0].by or (found[0].of and len(found[0].cells) > 1):
        for table in found:
            show_table(table, form, brief=brief, full=full)
            say()
    else:
        found = Tables(tuple(map(without_compiling, found)))
        paragraph(title(found), bold=True)
        show_sheet(summary(found))
        say()
        paragraph(" ".join([*filter(None, notes(found)), "--full shows each table."]))
