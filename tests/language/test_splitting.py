"""In each example, " | " stands where a clause should begin, and nowhere else."""

import pytest


def marked(text, spans):
    return " | ".join(text[start:end] for start, end in spans)


@pytest.mark.parametrize(
    "example",
    [
        "The pharmacist suggested it | and the cough stopped.",
        "It soothes my throat and lets me rest.",
        "It soothes my throat | but upsets my stomach.",
        "It is slow, | yet it never fails.",
        "The rash cleared; | my doctor was amazed.",
        "The rash cleared, | my doctor was amazed.",
        "The rash cleared | I can swim again this summer.",
        "I bought it for hay fever | and my eyes stopped itching.",
        "I began in spring, | and after a fortnight the rash cleared.",
        "I like it, | and when I forget a dose, I get itchy.",
        "Great stuff, | it cleared my rash.",
        "It stains badly, | so wear old clothes.",
        "I had cramps, chills, nausea and a dry mouth.",
        "I stopped because it hurt my stomach.",
        "Although it tastes foul, it soothes my throat.",
        "After two weeks, the rash cleared.",
        "I think it helps my knees.",
        "I must say, it helps my knees.",
        "It is the best cream I have tried this year.",
        "It hurt so much I cried all night.",
        "I take it so I can sleep.",
        "I found that when I eat first I feel much better.",
        "It gave me nothing but trouble.",
        "I do however have a mild rash.",
        "My wife and I take the same dose.",
        "Not only did I sleep well, | I also woke up refreshed.",
        "In the end it lost its edge for me.",
        "The first few times I used it, my eyes stung.",
        "I used it on and off for a year.",
    ],
)
def test_clauses_follow_the_codebook(prepared, example):
    text = example.replace(" | ", " ")
    assert marked(text, prepared(text).clauses) == example


@pytest.mark.parametrize(
    "example",
    [
        "No rash. | No nausea! | Any good? | Yes.",
        "I take 2.5 mg. at night with approx. 200 ml of water.",
        "Dr. Okoro found H. pylori. | She was right.",
        "1. Eat first. | 2. Drink water.",
        'He said "wait." | I waited :) | It paid off.',
        "It works! 💊👍 | Buy it.",
        "it took a week to work | The rash is gone now",
        "It cost $4.50 at 9 a.m. on Monday.",
    ],
)
def test_sentences_end_where_the_writer_meant(prepared, example):
    text = example.replace(" | ", " ")
    assert marked(text, prepared(text).sentences) == example


@pytest.mark.parametrize("text", ["It helped.then it stopped.", "It helped.\r\nthen it stopped."])
def test_a_missing_space_or_a_line_break_parts_sentences(prepared, text):
    assert marked(text, prepared(text).clauses) == "It helped. | then it stopped."


def test_no_clause_crosses_a_section(prepared):
    sections = [{"name": "pros", "start": 0, "end": 9}, {"name": "cons", "start": 10, "end": 21}]
    assert prepared("good rest and a cough", sections=sections).clauses == [(0, 9), (10, 21)]


def test_hints_offer_the_joint_before_a_verb_first(prepared):
    text = "It gave me cramps and chills and kept me awake because it is strong."
    hints = [text[offset:].split()[:2] for offset in prepared(text).split_hints]
    assert hints == [["and", "kept"], ["and", "chills"], ["because", "it"]]
