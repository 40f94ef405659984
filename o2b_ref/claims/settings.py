"""Settings: declarations, definitions and assumptions that several claims share. This translation is trusted."""

from ..errors import InputError
from ..files import Table
from ..messages import quoted

_PROSE = ("id", "title", "source", "note", "setting")


def within(setting: Table, table: Table) -> Table:
    """A claim or a setting with the fields of its setting written in, ahead of its own."""
    merged = {name: value for name, value in table.items() if name != "setting"}
    for name, shared in setting.items():
        if name in _PROSE:
            continue
        own = table.get(name)
        if own is None:
            merged[name] = shared
        elif isinstance(shared, list):
            merged[name] = [*shared, *(item for item in own if item not in shared)]
        elif isinstance(shared, dict):
            for key in shared.keys() & own.keys() if name != "example" else ():
                raise InputError(f"{quoted(key)} already has a meaning in the setting", near=key)
            merged[name] = shared | own
        elif own != shared:
            raise InputError(f"the setting has another '{name}', {quoted(shared)}", near=name)
    return merged
