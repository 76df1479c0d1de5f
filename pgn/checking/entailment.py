"""Natural language inference: does a premise entail a claim, contradict it, or neither?"""

import threading
from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn

from pgn.checking.calibration import Inference
from pgn.checking.download import DEFAULT_CHECKER, download
from pgn.errors import InputError
from pgn.models.pretrained.download import fetch
from pgn.runtime.devices import choose_device, has_bfloat16
from pgn.runtime.turns import alone_on_mps, pause

_MOST_TOKENS = 500

_loading = threading.Lock()


class EntailmentModel:
    """It reads one pair at a time, so that no result depends on a batch's padding."""

    def __init__(self, name: str, device: str = "auto") -> None:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

        self.name, self.device = name, choose_device(device)
        folder = download() if name == DEFAULT_CHECKER else fetch(name)
        is_halved = self.device.type == "cpu" and has_bfloat16(self.device)  # 3 times as fast
        logging.disable_progress_bar()
        try:
            # A "[SEP]" in someone's text is only text.
            self._tokenizer = AutoTokenizer.from_pretrained(
                folder, split_special_tokens=True, trust_remote_code=False
            )
            network = AutoModelForSequenceClassification.from_pretrained(
                folder,
                dtype=torch.bfloat16 if is_halved else torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
            )
            labels = {label.lower(): index for index, label in network.config.id2label.items()}
            self._order = [labels[label] for label in Inference._fields]
        except (OSError, ValueError, KeyError):
            raise InputError(
                f"{name} is not an entailment model: it must be a classifier in safetensors,"
                " with the labels entailment, neutral and contradiction."
            ) from None
        if name == DEFAULT_CHECKER:
            remember_positions(network)
        with alone_on_mps():
            self._network = network.eval().to(self.device)
        self._turn = threading.Lock()  # the tokenizer cannot serve two threads

    def infer(self, premise: str, claim: str) -> Inference:
        pause()
        with self._turn, alone_on_mps(), torch.inference_mode():
            pair = self._tokenizer(premise, claim, truncation=True, max_length=_MOST_TOKENS)
            inputs = {key: torch.tensor([ids], device=self.device) for key, ids in pair.items()}
            logits = self._network(**inputs).logits[0].cpu().double()
        return Inference(*logits[self._order].softmax(0).tolist())


def load_entailment(name: str | Path = DEFAULT_CHECKER, device: str = "auto") -> EntailmentModel:
    """Loads once, however many ask together."""
    with _loading:
        return _load(str(name), str(choose_device(device)))


_load = cache(EntailmentModel)


def remember_positions(deberta: nn.Module) -> None:
    """DeBERTa projects all 512 relative positions anew in each call, at a third of its cost."""
    for module in list(deberta.modules()):
        if hasattr(module, "pos_ebd_size"):
            for name in ("query_proj", "key_proj"):
                setattr(module, name, _Projection(getattr(module, name)))


class _Projection(nn.Module):
    def __init__(self, linear: nn.Module) -> None:
        super().__init__()
        self.linear = linear
        self.positions: Tensor | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.shape[1] <= _MOST_TOKENS:  # only the table of positions is longer
            return self.linear(inputs)
        if self.positions is None:
            self.positions = self.linear(inputs)
        return self.positions
