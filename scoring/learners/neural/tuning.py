"""Fine-tuning by low-rank adaptation (Hu et al., 2022): only small changes to the encoder are learned."""

import math
import random
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from scoring.learners.method import Progress
from scoring.learners.neural.encoder import Encoder, Passage
from scoring.learners.task import Task

RANK = 16
RATE = 1e-3
WARM_UP = 0.08  # of the steps
DROPOUT = 0.1
SMOOTHING = 0.05
BATCH = 400  # tokens: small enough for many steps, and large enough to keep a processor busy
TOKENS = 170_000  # to learn from in all, which sets the number of passes
FEWEST_PASSES, MOST_PASSES = 1.5, 10
SAMPLE = 8  # batches, from which the spread of the clauses' vectors is taken


class Change(nn.Module):
    """To one of the encoder's linear maps. It starts at nothing."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.down = nn.Linear(linear.in_features, RANK, bias=False)
        self.up = nn.Linear(RANK, linear.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, linear: nn.Module, inputs: tuple[Any, ...], output: Tensor) -> Tensor:
        flat = torch.addmm(output.flatten(0, -2), self.down(inputs[0]).flatten(0, -2), self.up.weight.T)
        return flat.view_as(output)


class Tuned(nn.Module):
    """Its state is all that is stored. Several can share one encoder."""

    centre: Tensor
    spread: Tensor

    def __init__(self, encoder: Encoder, labels: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.maps = [part for part in encoder.upper.modules() if isinstance(part, nn.Linear)]
        self.changes = nn.ModuleList(map(Change, self.maps))
        self.head = nn.Linear(encoder.width, labels)
        nn.init.zeros_(self.head.weight)
        # A few of an encoder's dimensions are far larger than the rest, and would drown them.
        self.register_buffer("centre", torch.zeros(encoder.width))
        self.register_buffer("spread", torch.ones(encoder.width))
        self.to(encoder.device)

    def forward(self, batch: Sequence[Passage]) -> Tensor:
        """Each clause's log odds."""
        with ExitStack() as hooks:
            for linear, change in zip(self.maps, self.changes, strict=True):
                hooks.enter_context(linear.register_forward_hook(change))
            vectors = (self.encoder.clauses(batch) - self.centre) / self.spread
        return self.head(functional.dropout(vectors, DROPOUT, self.training))


def batches(passages: Sequence[Passage], chance: random.Random | None = None) -> list[list[int]]:
    """Places in the list. Passages of a length go together, since padding costs as much as words."""
    lengths = [len(each.tokens) * (chance.uniform(0.96, 1.04) if chance else 1) for each in passages]
    found: list[list[int]] = []
    for place in sorted(range(len(passages)), key=lengths.__getitem__):
        if not found or (len(found[-1]) + 0.5) * lengths[place] > BATCH:
            found.append([])
        found[-1].append(place)
    if chance:
        chance.shuffle(found)
    return found


def tune(
    encoder: Encoder, task: Task, passages: Sequence[Passage], gold: Tensor, progress: Progress
) -> Tuned:
    chance = random.Random(0)
    torch.manual_seed(0)
    tuned = Tuned(encoder, task.width)
    answers = gold.to(encoder.device).split([len(each.pooling) for each in passages])
    passes = min(max(TOKENS / sum(len(each.tokens) for each in passages), FEWEST_PASSES), MOST_PASSES)
    whole = [batch for _ in range(math.ceil(passes)) for batch in batches(passages, chance)]
    steps = whole[-round(len(whole) * passes / math.ceil(passes)) :]  # the first pass may be a part of one
    with torch.no_grad():
        tuned.head.bias.copy_(_base_odds(task, gold))
        sample = torch.cat(
            [encoder.clauses([passages[place] for place in batch]) for batch in steps[:SAMPLE]]
        )
        tuned.centre, tuned.spread = sample.mean(0), 2 * sample.std(0, correction=0) + 1e-4

    optimiser = torch.optim.AdamW(tuned.parameters(), RATE, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser,
        lambda step: min((step + 1) / WARM_UP, (len(steps) - step) / (1 - WARM_UP), len(steps)) / len(steps),
    )
    # The clauses in a batch, so that each counts the same whatever batch it is in.
    usual = passes * len(gold) / len(steps)
    for done, batch in enumerate(steps):
        progress(done / len(steps))
        odds = tuned([passages[place] for place in batch])
        (_loss(task, odds, torch.cat([answers[place] for place in batch])) / usual).backward()
        nn.utils.clip_grad_norm_(tuned.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return tuned.eval()


def _base_odds(task: Task, gold: Tensor) -> Tensor:
    """The head starts from each label's share of the gold. Its small steps would never get there."""
    shares = (gold.nansum(0) + 0.5) / ((~gold.isnan()).sum(0) + 1)
    return torch.cat(
        [shares[at].logit() if asked.several else shares[at].log() for asked, at in task.columns()]
    )


def _loss(task: Task, odds: Tensor, gold: Tensor) -> Tensor:
    losses = []
    for asked, columns in task.columns():
        answered = ~gold[:, columns.start].isnan()
        pair = odds[answered, columns], gold[answered, columns]
        if asked.several:
            losses.append(functional.binary_cross_entropy_with_logits(*pair, reduction="sum"))
        else:
            losses.append(functional.cross_entropy(*pair, reduction="sum", label_smoothing=SMOOTHING))
    return torch.stack(losses).sum()
