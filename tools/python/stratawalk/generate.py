"""Benchmark networks with a known answer."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from . import _core
from ._network import Network
from ._network_data import Origin
from ._options import Job, takes

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _keywords

    class MultiplexKeywords(_keywords.MultiplexOptions, _keywords.RunOptions): ...

    class ModularKeywords(_keywords.ModularOptions, _keywords.RunOptions): ...

    class HiddenKeywords(_keywords.PlantedStrataOptions, _keywords.RunOptions): ...

    class LayersKeywords(_keywords.SimulateOptions, _keywords.RunOptions): ...


__all__ = ["Planted", "hidden", "layers", "modular", "multiplex"]


class Planted(NamedTuple):
    """A network, and the members of its planted communities by their names."""

    network: Network
    truth: dict[str, list[str]]


def _planted(engine: _core.Network, truth: list[_core.NamedSet]) -> Planted:
    return Planted(Network(engine, Origin()), {one.name: one.members for one in truth})


@takes(_core.MultiplexOptions, _core.RunOptions)
def multiplex(**options: Unpack[MultiplexKeywords]) -> Planted:
    """Planted modules, seen through several noisy layers."""
    with Job(options, chosen := _core.MultiplexOptions()) as run:
        return _planted(*_core.generate_multiplex(chosen, run))


@takes(_core.ModularOptions, _core.RunOptions)
def modular(**options: Unpack[ModularKeywords]) -> Planted:
    """One graph of modules, as in the PLCDM paper."""
    with Job(options, chosen := _core.ModularOptions()) as run:
        return _planted(*_core.generate_modular(chosen, run))


@takes(_core.PlantedStrataOptions, _core.RunOptions)
def hidden(**options: Unpack[HiddenKeywords]) -> Planted:
    """Planted strata with levels; by default HirHide's G360."""
    with Job(options, chosen := _core.PlantedStrataOptions()) as run:
        return _planted(*_core.generate_hidden(chosen, run))


@takes(_core.SimulateOptions, _core.RunOptions)
def layers(graph: Network, **options: Unpack[LayersKeywords]) -> Network:
    """A multiplex from any graph, by sampling its edges."""
    with Job(options, chosen := _core.SimulateOptions()) as run:
        return Network(
            _core.simulate_multiplex(graph._engine, chosen, run),
            Origin(inputs=graph._origin.inputs),
            graph._labels,
        )
