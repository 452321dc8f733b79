"""A study's command line, built from its declared options, attachments and import overrides."""

import argparse
from collections.abc import Callable, Collection, Mapping
from typing import Any

from svdlab.options import TEXTS, Flag, Spelling
from svdlab.studies import COMMANDS
from svdlab.studies.study import AnyStudy, Override


def parser_for(study: AnyStudy) -> argparse.ArgumentParser:
    """Parsing gathers what was given under `settings`, `attachments` and `overrides`."""
    listing = COMMANDS[study.key]
    parser = argparse.ArgumentParser(
        f"svdlab {study.key}", description=listing.purpose, allow_abbrev=False
    )
    parser.set_defaults(settings={}, attachments={}, overrides={}, scheduler=None)
    add = parser.add_argument
    add("files", nargs="+" if study.kind.several else 1, metavar="FILE", help=study.kind.formats)
    add("--out", metavar="DIR", help="write the result's files here")
    add("--json", action="store_true", help="print JSON")
    if study.saved:
        add("--save", metavar="FILE", help="save the analysis, to open it again")
    if listing.on_dask:
        add(
            "--scheduler",
            metavar="local|ADDRESS",
            help="read a file or folder of any size in blocks, on this machine or a Dask cluster",
        )
    for name, declaration in study.options.declared().items():
        rivals = parser.add_mutually_exclusive_group() if len(declaration.flags) > 1 else parser
        for flag in declaration.flags:
            taking = _taking(name, flag, declaration.spelling)
            rivals.add_argument(flag.name, help=flag.help.replace("%", "%%"), **taking)
    for one in study.attachments:
        add(one.flag.name, help=one.flag.help, metavar="FILE", action=_into("attachments", one.key))
    add = parser.add_argument_group("import overrides").add_argument
    for override in study.kind.overrides:
        add(
            _flag_of(override),
            help=override.help,
            type=override.parse,
            nargs="+" if override.several else None,
            metavar="N" if override.parse is int else override.name.upper(),
            action=_into("overrides", override.name),
        )
    return parser


def flags_for(study: AnyStudy, changes: Mapping[str, Any]) -> list[str]:
    """The words that make these changes to options or overrides; none if no flags can."""
    declared = study.options.declared()
    overrides = {one.name: (Flag(_flag_of(one), one.help),) for one in study.kind.overrides}
    words = []
    for name, value in changes.items():
        flags = declared[name].flags if name in declared else overrides.get(name, ())
        flag = next((flag for flag in flags if flag.sets in (value, None)), None)
        if flag is None or value is None:
            return []
        values = value if isinstance(value, tuple | list) else [value] * (flag.sets is None)
        words += [flag.name, *map(str, values)]
    return words


def flags_beyond(study: AnyStudy, given: argparse.Namespace, known: Collection[str]) -> list[str]:
    """The flags that were given for settings, attachments or overrides other than `known`."""
    declared = study.options.declared()
    flags = {name: declared[name].flags[0].name for name in given.settings}
    flags |= {one.key: one.flag.name for one in study.attachments if one.key in given.attachments}
    flags |= {x.name: _flag_of(x) for x in study.kind.overrides if x.name in given.overrides}
    return [flag for name, flag in flags.items() if name not in known]


def _flag_of(override: Override) -> str:
    return override.flag or f"--{override.name.replace('_', '-')}"


def _taking(name: str, flag: Flag, spelling: Spelling[Any]) -> dict[str, Any]:
    if flag.sets is not None:
        spelled = spelling.spell(flag.sets)
        return {"nargs": 0, "action": _into("settings", name, lambda *_: spelled)}
    if spelling is TEXTS:
        is_open = flag.values[-1:] == ("...",)
        count, names = ("+", flag.values[0]) if is_open else (len(flag.values), flag.values)

        def joined(texts: list[str], earlier: str | None) -> str:
            """A second list adds to the first, so that advice can be pasted onto a command."""
            return TEXTS.spell((*(TEXTS.parse(earlier) if earlier and is_open else ()), *texts))

        return {"nargs": count, "metavar": names, "action": _into("settings", name, joined)}

    def checked(text: str) -> str:
        try:
            spelling.parse(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"{text!r} does not fit: {flag.help}") from None
        return text

    shown = {"choices": spelling.choices} if spelling.choices else {"type": checked}
    metavar = None if spelling.choices else next(iter(flag.values), name.upper())
    return shown | {"metavar": metavar, "action": _into("settings", name)}


def _into(group: str, name: str, convert: Callable[[Any, Any], Any] = lambda x, _: x) -> Any:
    """An action that files a flag's value in `group`. `convert` gets the earlier one too."""

    class Into(argparse.Action):
        def __call__(self, _: Any, given: argparse.Namespace, value: Any, flag: Any = None) -> None:
            filed = getattr(given, group)
            setattr(given, group, {**filed, name: convert(value, filed.get(name))})

    return Into
