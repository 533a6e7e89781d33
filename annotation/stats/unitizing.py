"""Krippendorff's unitizing alpha (1995; 2004, section 11.6): labels and boundaries together.

The continuum is the reviews' characters, end to end. Where reviews have different numbers of
coders, a pair counts as it does in the ordinary alpha: 1 / (its review's coders − 1).
"""

from dataclasses import dataclass

import numpy as np

from annotation.stats.ratings import groups, steps
from annotation.stats.resampling import Estimate, Floats, Integers, Resamples, estimate, ratio


@dataclass(frozen=True)
class Segments:
    """Labelled spans, in order of review and start. `seat` numbers each review's coders from 0."""

    review: Integers
    seat: Integers
    start: Integers
    end: Integers
    label: Integers


class Unitizing:
    def __init__(self, segments: Segments, lengths: Integers, coders: Integers, resamples: Resamples) -> None:
        """`lengths` and `coders` hold each review's number of characters and of coders."""
        self.segments, self.coders, self.resamples = segments, coders, resamples
        self.text = resamples.total(np.arange(len(lengths)), lengths * coders)
        # Where each review begins in the text that each seat read; the last column is where that text ends.
        read = lengths * (coders > np.arange(coders.max(initial=0))[:, None])
        self.offsets = np.pad(read.cumsum(axis=1), ((0, 0), (1, 0)))
        members = {int(segments.label[group[0]]): group for group in groups(segments.label)}
        self.counts = {label: len(group) for label, group in members.items()}
        # Both are the published disagreements times the length of the continuum, which cancels.
        self.observed = {label: self._observed(group) for label, group in members.items()}
        self.expected = {label: self._expected(group) for label, group in members.items()}

    def alpha(self, label: int | None = None) -> Estimate:
        """For one label, or over all of them."""
        labels = [each for each in self.counts if label in (None, each)]
        observed = np.sum([self.observed[each] for each in labels], axis=0)
        expected = np.sum([self.expected[each] for each in labels], axis=0)
        spans = sum(self.counts[each] for each in labels)
        return estimate(1 - ratio(observed, expected), spans, "the spans could lie nowhere else")

    def _observed(self, group: Integers) -> Floats:
        review, seat = self.segments.review[group], self.segments.seat[group]
        start = self.offsets[0, review] + self.segments.start[group]
        end = self.offsets[0, review] + self.segments.end[group]
        overlapping = np.searchsorted(start, end) - np.arange(len(group)) - 1
        first = np.repeat(np.arange(len(group)), overlapping)
        second = first + 1 + steps(overlapping)
        misfit = (start[first] - start[second]) ** 2 + (end[first] - end[second]) ** 2

        # A span that another coder does not touch at all costs its whole length.
        seats, others = len(self.offsets), self.coders[review] - 1
        touched = np.unique([first * seats + seat[second], second * seats + seat[first]]) // seats
        missed = others - np.bincount(touched, minlength=len(group))
        cost = np.bincount(first, misfit, len(group)) + missed * (end - start) ** 2
        return ratio(self.resamples.total(review, 2 * cost / others), self.text)

    def _expected(self, group: Integers) -> Floats:
        group = group[np.argsort(self.segments.seat[group], kind="stable")]
        review, seat = self.segments.review[group], self.segments.seat[group]
        length = self.segments.end[group] - self.segments.start[group]
        start = self.offsets[seat, review] + self.segments.start[group]
        # The gap before a span is resampled with it; each seat's last gap belongs to no review.
        gap = start - np.where(np.diff(seat, prepend=-1), 0, np.roll(start + length, 1))
        last_end = np.zeros(len(self.offsets), np.int64)
        np.maximum.at(last_end, seat, start + length)
        last_gaps = self.offsets[:, -1] - last_end

        gap = np.minimum(gap, length.max())
        occurs = np.bincount(np.concatenate([length, gap])) > 0
        size, place = np.flatnonzero(occurs).astype(float), occurs.cumsum() - 1
        spans, gaps = (self.resamples.sums(review, place[each], 1, len(size)) for each in (length, gap))

        # A span fits a gap in gap − min(gap, span − 1) ways, and the gaps add up to all that spans leave.
        at_least = gaps[:, ::-1].cumsum(axis=1)[:, ::-1]
        lost = (at_least * np.diff(size, prepend=0)).cumsum(axis=1) - at_least
        lost += np.minimum.outer(size - 1, last_gaps).sum(axis=1)
        ways = np.maximum((self.text - spans @ size)[:, None] - lost, 0)
        overlaps = (spans.sum(axis=1) - 1) / 3 * (spans @ (2 * size**3 - 3 * size**2 + size))
        in_gaps = (spans * ways) @ size**2
        return ratio(2 * (overlaps + in_gaps), self.text * (self.text - 1) - spans @ (size * (size - 1)))
