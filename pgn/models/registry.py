"""Every kind of summarizer, under the name that a checkpoint's config.json gives it.

A network is named here and not imported, so that reading a config needs no torch.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from pgn.models.config import NetworkConfig

if TYPE_CHECKING:
    from pgn.models.network import Network


class Architecture(NamedTuple):
    path: str  # "module:Class"
    config_path: str = "pgn.models.config:ModelConfig"
    can_generate: bool = True  # if not, it has no gate, and learns only words that it can copy
    is_trained: bool = True  # if not, it has no weights but its backbone's
    compiled_path: str | None = None  # a class that takes the network, and is quicker on a CPU

    @property
    def network(self) -> type["Network"]:
        return resolve_name(self.path)

    @property
    def config(self) -> type[NetworkConfig]:
        return resolve_name(self.config_path)


ARCHITECTURES = {
    "pointer-generator": Architecture(
        "pgn.models.extensions:ExtendedPointerGenerator",
        compiled_path="pgn.models.compiled.lstm:CompiledLSTM",
    ),
    "pointer-network": Architecture("pgn.models.word_pointer:WordPointer", can_generate=False),
    "pointer-head": Architecture(
        "pgn.models.pretrained.pointer:PretrainedPointer",
        "pgn.models.config:HeadConfig",
        compiled_path="pgn.models.compiled.gates:CompiledPointer",
    ),
    "derived-gate": Architecture(
        "pgn.models.pretrained.derived:DerivedGate",
        "pgn.models.config:DerivedConfig",
        is_trained=False,
        compiled_path="pgn.models.compiled.gates:CompiledDerivedGate",
    ),
}


def check_name(name: str) -> str:
    if name not in ARCHITECTURES:
        raise ValueError(f"it should be one of {', '.join(ARCHITECTURES)}")
    return name
