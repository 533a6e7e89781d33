from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from annotation.batches.sampling import Item, at_random, equally, in_proportion
from annotation.batches.sharing import deal

groups = st.lists(st.sampled_from("aaaabbcde"), min_size=1, max_size=80)
seeds = st.integers(0, 1000)


def items_of(names):
    return [Item(number, f"text {number}", name) for number, name in enumerate(names)]


@given(groups, st.integers(1, 90), seeds, st.sampled_from([at_random, in_proportion, equally]))
def test_a_sample_has_its_size_and_does_not_depend_on_the_order_of_the_file(names, size, seed, draw):
    items = items_of(names)
    sample = draw(items, size, seed)
    assert len(set(sample)) == len(sample) == min(size, len(items))
    assert sample == draw(items[::-1], size, seed)


@given(groups, st.integers(1, 80), seeds)
def test_each_group_gets_its_share_to_within_one(names, size, seed):
    size = min(size, len(names))
    drawn = Counter(item.group for item in in_proportion(items_of(names), size, seed))
    assert all(abs(drawn[name] - count * size / len(names)) < 1 for name, count in Counter(names).items())


def test_groups_too_small_for_a_whole_place_keep_their_chance():
    items = items_of(["common"] * 50 + [f"rare {number}" for number in range(50)])
    drawn = Counter(item.group[:4] for seed in range(20) for item in in_proportion(items, 10, seed))
    assert 90 <= drawn["rare"] <= 110


def test_equal_groups_make_up_for_one_that_runs_out():
    sample = equally(items_of("a" * 20 + "b" * 10 + "c"), 9, 1)
    assert Counter(item.group for item in sample) == {"a": 4, "b": 4, "c": 1}


@given(st.integers(2, 9), st.integers(2, 4))
def test_dealing_makes_every_pair_meet_and_keeps_the_load_even(people, seats):
    pairs = set(combinations(range(people), 2))
    hands = list(deal(range(people), [seats] * len(pairs)))
    assert all(len(set(hand)) == min(seats, people) for hand in hands)
    assert {pair for hand in hands for pair in combinations(sorted(hand), 2)} == pairs
    loads = Counter(one for hand in hands for one in hand).values()
    assert max(loads) - min(loads) <= 2
