"""A pretrained encoder in two parts: lower layers that read a review once, and upper layers to tune."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, NamedTuple

import torch
from joblib import cpu_count
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer, logging

from annotation.clauses import Span
from annotation.errors import Refusal
from scoring.parsed import Parsed

WINDOW = 256  # tokens of a review that are read together; a longer one is parted between clauses
LONGEST = 512  # tokens in all, past which one clause is cut short
LONGEST_HEADING = 120  # characters
TUNED_WEIGHTS = 90e6  # in the upper layers: this sets the time that a pass takes
DEEP, DEEP_SHARE = 12, 0.8  # the last layers of a deep encoder serve only its pretraining, and are dropped


class Passage(NamedTuple):
    tokens: Tensor
    pooling: Tensor  # a row for each clause, which averages its tokens
    states: Tensor = torch.empty(0)  # what the lower layers made of the tokens, once read


class _Reached(Exception):
    """Stops the encoder at the first of its upper layers."""


class Encoder:
    def __init__(self, name: str) -> None:
        logging.set_verbosity_error()  # it would list the pretraining weights that are not needed
        torch.set_num_threads(cpu_count(only_physical_cores=True))  # a worker would otherwise use one
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            # Unless attention is named here, a model's own settings may name code to fetch for it.
            model = AutoModel.from_pretrained(
                name,
                use_safetensors=True,
                trust_remote_code=False,
                attn_implementation="eager",
                dtype=torch.float32,
            )
        except (OSError, ValueError) as error:
            raise Refusal(
                f"The encoder “{name}” could not be loaded. It must be a folder or a model on the Hugging "
                f"Face hub, with safetensors weights and no code of its own. ({str(error).splitlines()[0]})"
            ) from error
        depth = getattr(model.config, "num_hidden_layers", 0)
        stacks = [
            path
            for path, part in model.named_modules()
            if isinstance(part, nn.ModuleList) and len(part) == depth
        ]
        if len(stacks) != 1 or self._tokenizer.pad_token_id is None:
            raise Refusal(f"“{name}” is not an encoder of BERT's kind.")
        self._stack = stacks[0]
        layers = model.get_submodule(self._stack)[: depth if depth <= DEEP else round(depth * DEEP_SHARE)]
        model.set_submodule(self._stack, layers)
        self._model = model.eval().requires_grad_(False).to(self.device)
        self._layers = layers
        size = sum(weights.numel() for weights in layers[-1].parameters())
        self.upper = layers[-max(1, int(TUNED_WEIGHTS / size)) :]
        self.width: int = model.config.hidden_size

    def fingerprint(self) -> str:
        """What was tuned for one release of an encoder means nothing to another."""
        return sha256(next(self.upper.parameters()).cpu().numpy().tobytes()).hexdigest()[:12]

    def passages(self, review: Parsed) -> list[Passage]:
        text = review.tree.text
        heading = " for ".join(filter(None, [review.drug, review.condition])).lower()[:LONGEST_HEADING]
        return [self._passage(heading, text, spans) for spans in self._windows(text, review.spans)]

    def _tokenize(self, *texts: str, **options: Any) -> Any:
        return self._tokenizer(*texts, split_special_tokens=True, verbose=False, **options)

    def _windows(self, text: str, spans: Sequence[Span]) -> list[list[Span]]:
        windows: list[list[Span]] = []
        used = 0
        for start, end in spans:
            length = len(self._tokenize(text[start:end], add_special_tokens=False)["input_ids"])
            if not windows or used + length > WINDOW:
                windows.append([])
                used = 0
            windows[-1].append((start, end))
            used += length
        return windows

    def _passage(self, heading: str, text: str, spans: Sequence[Span]) -> Passage:
        first, last = spans[0][0], spans[-1][1]
        parts = [heading, text[first:last]] if heading else [text[first:last]]
        found = self._tokenize(*parts, return_offsets_mapping=True, truncation=True, max_length=LONGEST)
        ends = torch.tensor(
            [
                first + end if part == len(parts) - 1 else -1
                for part, (_, end) in zip(found.sequence_ids(), found["offset_mapping"], strict=True)
            ]
        )
        inside = torch.stack([(start < ends) & (ends <= end) for start, end in spans])
        return Passage(torch.tensor(found["input_ids"]), inside / inside.sum(1, keepdim=True).clamp(min=1))

    @torch.no_grad()
    def read(self, batch: Sequence[Passage]) -> list[Passage]:
        """With their states, at half precision: 2 kB a token for the default encoder."""

        def stop(layer: nn.Module, inputs: tuple[Any, ...]) -> None:
            raise _Reached(inputs[0])

        try:
            with self.upper[0].register_forward_pre_hook(stop):
                self._run(batch)
        except _Reached as reached:
            states = reached.args[0].to("cpu", torch.float16)
        return [
            each._replace(states=row[: len(each.tokens)].clone())
            for each, row in zip(batch, states, strict=True)
        ]

    def clauses(self, batch: Sequence[Passage]) -> Tensor:
        """A vector for each clause of passages that were read, from the upper layers."""
        states = pad_sequence([each.states for each in batch], batch_first=True).to(
            self.device, torch.float32
        )
        with (
            self._upper_only(),
            self.upper[0].register_forward_pre_hook(lambda _, given: (states, *given[1:])),
        ):
            output = self._run(batch)
        return torch.cat(
            [
                each.pooling.to(self.device) @ row[: len(each.tokens)]
                for each, row in zip(batch, output, strict=True)
            ]
        )

    @contextmanager
    def _upper_only(self) -> Iterator[None]:
        self._model.set_submodule(self._stack, self.upper)
        try:
            yield
        finally:
            self._model.set_submodule(self._stack, self._layers)

    def _run(self, batch: Sequence[Passage]) -> Tensor:
        tokens = pad_sequence([each.tokens for each in batch], True, self._tokenizer.pad_token_id)
        mask = pad_sequence([torch.ones_like(each.tokens) for each in batch], True)
        return self._model(input_ids=tokens.to(self.device), attention_mask=mask.to(self.device))[0]
