"""Which column of a table is the label, and which are the features."""

from dataclasses import dataclass

from ...messages import quoted, suggestion
from ..options import ReadOptions
from . import labels
from .headers import LABEL_NAMES, TableSample, key
from .numerals import MISSING, is_number
from .sources import Source


@dataclass(frozen=True)
class Columns:
    """The role of a table's columns, by position from 0. One that has none of these roles is ignored."""

    width: int
    names: tuple[str, ...] | None
    label: int | None
    features: tuple[int, ...]
    blank: tuple[int, ...] = ()  # taken to be empty, which every row must confirm


def title(j: int, names: tuple[str, ...] | list[str] | None) -> str:
    return f"column {j + 1}" + (f" ({quoted(names[j])})" if names and j < len(names) and names[j] else "")


def _position(text: str, option: str, table: TableSample, source: Source) -> int:
    """The column that an option names: by a number from 1, a negative one from the end, a name, "first" or "last"."""
    names, width = table.names or [], table.span
    if text.isascii() and text.removeprefix("-").isdigit() and len(text) < 10 and 0 < abs(int(text)) <= width:
        return int(text) - 1 if int(text) > 0 else width + int(text)
    found = sorted(j for name in {key(text), key(text.lstrip("#"))} for j in table.places.get(name, ()))
    if not found and key(text) in ("first", "last"):
        return 0 if key(text) == "first" else width - 1
    if len(found) != 1:
        hint = suggestion(text, filter(None, names), "names") if not found else ""
        count = f"{len(found) or 'no'} column{'s' * bool(found)}"
        raise source.error(f"{option} {quoted(text)} matches {count} (they are numbered 1 to {width}){hint}")
    return found[0]


def weight_column(table: TableSample, options: ReadOptions, source: Source) -> int | None:
    """The column of sample weights. A model's ``Columns`` count it among the ignored ones."""
    text = options.weight_column
    return None if text is None else _position(text, "--weight-column", table, source)


def _chosen(table: TableSample, options: ReadOptions, source: Source) -> tuple[int | None, set[int]]:
    """The label's column if an option names it, and the columns that are neither label nor feature."""
    label = None if options.label_column is None else _position(options.label_column, "--label-column", table, source)
    ignored = {_position(text, "--ignore", table, source) for text in options.ignore}
    if table.has_row_names and label != 0 and 0 not in ignored and table.width > 1:
        source.note("column 1 has no name and looks like an index, so it was ignored as row names")
        ignored.add(0)
    if label in ignored:
        raise source.error(f"{title(label, table.names)} is given as the label and is also to be ignored")
    if (weight := weight_column(table, options, source)) is None:
        return label, ignored
    if weight == label or weight in ignored:
        role = "is also the label" if weight == label else "is also to be ignored"
        raise source.error(f"{title(weight, table.names)} is given as the weights and {role}")
    return label, ignored | {weight}


def _named_label(table: TableSample, usable: list[int], source: Source) -> int | None:
    names = table.names or [""] * table.span
    found = [j for j in usable if key(names[j]) in LABEL_NAMES]
    if len(found) > 1:
        either = " or ".join(title(j, names) for j in found)
        raise source.error(f"the label could be {either}; choose with --label-column")
    coordinates = key(names[usable[0]]) == "y" and any(key(name) == "x" for name in names) and len(usable) > 2
    return found[0] if found else usable[0] if key(names[usable[0]]) == "y" and not coordinates else None


def _classes(table: TableSample, j: int) -> int:
    return len({labels.identity(cell) for cell in set(table.column(j)) if cell.lower() not in MISSING})


def for_training(table: TableSample, options: ReadOptions, source: Source) -> Columns:
    """Choose the label and the features of a training file."""
    names, (label, ignored) = table.names, _chosen(table, options, source)
    width = table.span
    blank = [j for j in range(width) if j not in ignored and j != label and not any(table.column(j))]
    for j in blank:
        if names and key(names[j]) in LABEL_NAMES and label is None:
            raise source.error(f"{title(j, names)} holds no labels")
        if j < table.width or (names and names[j]):
            source.note(f"{title(j, names)} is empty, and was ignored")
    usable = sorted(set(range(width)) - ignored - set(blank))
    if len(usable) < 2:
        cause = "there is only one column, but training needs a feature and a label; --separator names the separator"
        raise source.error(cause, table.rows[0].line)
    if label is None:
        label = _named_label(table, usable, source)
    if label is None:
        label = usable[-1]
        passed = any(j > label and (j < table.width or (names and names[j])) for j in blank)
        if passed or (options.labels == "numbers" and not names and table.written_width > width):
            role = "target" if options.labels == "numbers" else "label"
            source.note(
                f"the last column is empty, so {title(label, names)} was taken as the {role}; "
                "--label-column names another"
            )
        count, text_first = _classes(table, label), _is_text(table, usable[0])
        doubtful = text_first or _classes(table, usable[0]) == 2
        doubtful = doubtful or any(map(labels.is_fraction, table.column(label)))
        if options.labels == "any" and doubtful and count > 3 - text_first:
            others = [title(j, names) for j in usable[:-1] if _classes(table, j) == 2]
            hint = f"; {' and '.join(others[:3])} could be the label" if 0 < len(others) <= 3 else ""
            raise source.error(
                f"the last column is taken as the label, but it has {count} or more different values{hint}; "
                f"--label-column names the label{labels.OTHER_LOSSES}"
            )
    features = tuple(j for j in usable if j != label)
    for j in features:
        if _is_text(table, j):
            raise source.error(
                f"{title(j, names)} holds text, such as {quoted(table.column(j)[0])}; code it as numbers, "
                f"leave it out with --ignore {j + 1}, or make it the label with --label-column {j + 1}",
                table.rows[0].line,
            )
    return Columns(width, None if names is None else tuple(names), label, features, tuple(blank))


def _is_text(table: TableSample, j: int) -> bool:
    cells = table.column(j)
    return cells[0].lower() not in MISSING and not any(map(is_number, cells))


def for_prediction(table: TableSample, options: ReadOptions, trained: Columns, source: Source) -> Columns:
    """The model's features: by name if both files have names, and otherwise by position, with or without the label."""
    names, (label, ignored) = table.names, _chosen(table, options, source)
    if names is None or trained.names is None:
        if names is not None:
            source.note("the training file had no column names, so the features were matched by position")
        return _by_position(table, options, trained, label, ignored, source)
    needed = [key(trained.names[j]) for j in trained.features]
    if all(needed) and len(set(needed)) == len(needed):
        return _by_name(table, trained, label, ignored, source)
    found = _by_position(table, options, trained, label, ignored, source)  # a name is empty or occurs twice
    for j, theirs in zip(found.features, trained.features, strict=True):
        if key(names[j] if j < len(names) else "") != key(trained.names[theirs]):
            cause = f"{title(j, names)} stands where the training file has {quoted(trained.names[theirs])}"
            raise source.error(cause + _matching_advice(table))
    return found


def _matching_advice(table: TableSample) -> str:
    return f"; rename the columns, or match them by position with --skip-rows {table.rows[0].line - 1}"


def _by_name(table: TableSample, trained: Columns, label: int | None, ignored: set[int], source: Source) -> Columns:
    names, theirs, features = table.names or [], trained.names or (), []
    for name in (theirs[j] for j in trained.features):
        found = [j for j in table.places.get(key(name), ()) if j not in ignored and j != label]
        if len(found) != 1:
            cause = f"the model needs exactly one column named {quoted(name)}, and the file has {len(found) or 'none'}"
            raise source.error(cause + ("" if found else _matching_advice(table)))
        features += found
    taken, known = {*features, *ignored, label}, set(map(key, theirs))
    rest = {j: key(names[j]) if j < len(names) else "" for j in range(table.span) if j not in taken}
    rest = {j: name for j, name in rest.items() if any(table.column(j))}
    if label is None and trained.label is not None:
        label = next((j for j, name in rest.items() if name in LABEL_NAMES | {key(theirs[trained.label])}), None)
    for j, name in rest.items():
        if j != label and name not in known:
            raise source.error(f"{title(j, names)} is new to the model; --ignore {j + 1} leaves it out")
    return Columns(table.span, tuple(names), label, tuple(features))


def _by_position(
    table: TableSample, options: ReadOptions, trained: Columns, label: int | None, ignored: set[int], source: Source
) -> Columns:
    width, wanted, own = table.span, len(trained.features), None if table.names is None else tuple(table.names)
    usable = [j for j in range(width) if j not in ignored and j != label]
    if own is not None and own != trained.names and label is None and len(usable) > wanted:
        label = _named_label(table, usable, source)
        usable = [j for j in usable if j != label]
    told = label is not None or bool(options.ignore)
    if not told and not ignored and trained.width in (width, table.written_width):
        return Columns(trained.width, own, trained.label, trained.features)
    if len(usable) == wanted:
        return Columns(width, own, label, tuple(usable))
    if label is None and len(usable) == wanted + 1 and (told or ignored or trained.width == wanted + 1):
        place = sum(j < trained.label for j in trained.features) if trained.label is not None else wanted
        return Columns(width, own, usable[place], tuple(usable[:place] + usable[place + 1 :]))
    raise source.error(
        f"there are {len(usable)} columns, but the model takes {wanted} features, or the {trained.width} columns of "
        "its training file; --ignore and --label-column name the columns that are not features",
        table.rows[0].line,
    )
