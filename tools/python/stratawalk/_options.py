"""Keywords. The engine's structs of options give their names, defaults, help and checks."""

import difflib
import inspect
import os
import sys
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from . import _core

Function = TypeVar("Function", bound=Callable[..., object])
FilePath = str | os.PathLike[str]
Parameters = list[tuple[str, bool | int | float | str]]


def keywords_of(struct: type) -> dict[str, property]:
    return {name: field for name, field in vars(struct).items() if isinstance(field, property)}


def values_of(options: object) -> dict[str, Any]:
    return {name: getattr(options, name) for name in keywords_of(type(options))}


def takes(*structs: type) -> Callable[[Function], Function]:
    """Spells out a function's `**options` in its signature and its docstring."""

    def describe(function: Function) -> Function:
        signature = inspect.signature(function)
        parameters = [one for one in signature.parameters.values() if one.kind != one.VAR_KEYWORD]
        lines = [inspect.getdoc(function) or "", "", "Options:"]
        for struct in structs:
            for name, default in values_of(struct()).items():
                parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
                lines.append(f"    {name}={default!r}: {keywords_of(struct)[name].__doc__}")
        function.__doc__ = "\n".join(lines)
        vars(function)["__signature__"] = signature.replace(parameters=parameters)
        return function

    return describe


def plain(value: Any) -> object:
    """NumPy's numbers and arrays as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def configure(keywords: Mapping[str, object], *structs: object) -> None:
    """Gives each keyword to the struct that has it. None leaves the default."""
    for name, value in keywords.items():
        owner = next(
            (struct for struct in structs if isinstance(vars(type(struct)).get(name), property)), None
        )
        if owner is None:
            known = [known for struct in structs for known in keywords_of(type(struct))]
            nearest = difflib.get_close_matches(name, known, 1)
            advice = f"did you mean {nearest[0]}?" if nearest else f"the options are {', '.join(known)}"
            raise TypeError(f"unexpected keyword {name!r}; {advice}")
        if value is None:
            continue
        if isinstance(value, str) and getattr(owner, name) == []:
            value = [value]
        try:
            setattr(owner, name, plain(value))
        except _core.InputError as error:
            raise _core.InputError(f"{name}={value!r}: {error}") from None
        except TypeError:
            default = getattr(type(owner)(), name)
            if type(value) is int and type(default) is int:
                raise _core.InputError(f"{name}={value} is out of range") from None
            raise TypeError(f"{name} cannot be {value!r}; its default is {default!r}") from None


def warn(message: str) -> None:
    """Blames the first line outside the package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(_core.with_keywords(message), stacklevel=level)


@dataclass
class Record:
    """What JSON output says of the run that made it."""

    command: str
    inputs: list[str]
    parameters: Parameters

    def output(self, path: FilePath, format: str | None = None) -> _core.Output:
        return _core.Output(path, format, self.command, self.inputs, self.parameters)


class Job:
    """Sets up a job's options. While it is entered, a terminal or a notebook shows its progress."""

    def __init__(self, keywords: Mapping[str, object], *structs: object) -> None:
        self.run = _core.RunOptions()
        configure(keywords, *structs, self.run)
        if isinstance(self.run.progress, bool):
            self.run.quiet, self.run.progress = not self.run.progress, None
        self._bar: Any = None

    def __enter__(self) -> _core.RunOptions:
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        if self.run.progress is None and watched and not self.run.quiet:
            self.run.progress = self._show
        return self.run

    def __exit__(self, *_: object) -> None:
        self.run.progress = None
        if self._bar is not None:
            self._bar.close()

    def _show(self, done: int, total: int, unit: str) -> None:
        if self._bar is None and 0 < done < total:
            from tqdm.auto import tqdm

            self._bar = tqdm(total=total, initial=done, unit=f" {unit}", leave=False)
        elif self._bar is not None:
            self._bar.total = total
            self._bar.update(done - self._bar.n)


class Search:
    """The options of a search around seeds, checked."""

    def __init__(self, keywords: Mapping[str, Any], *more: object) -> None:
        self.keywords = {name: value for name, value in keywords.items() if name != "progress"}
        self.model = _core.ModelOptions()
        self.options = _core.LocalOptions()
        self.seeds = _core.SeedOptions()
        self.job = Job(keywords, self.model, self.options, self.seeds, *more)
        self.parameters = _core.search_parameters(self.model, self.options) + self.seeds.used()
