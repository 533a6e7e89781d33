"""The schemes that a new study can start from."""

from annotation.scheme import Label, Question, Scheme

ASPECT = Question(
    name="aspect",
    title="Aspect",
    machine="aspect",
    guidance=(
        "Pick the topic of the main verb. A remark on some other drug takes the aspect it would have "
        "in a review of that drug."
    ),
    labels=(
        Label("effectiveness", "Effectiveness", "e", "blue", "◆",
              "Does the drug do its job, how well and how soon? Includes any change in the treated illness."),
        Label("side_effects", "Side effects", "s", "orange", "▲",
              "Unintended effects: having them, lacking them, their easing or ways of coping. "
              "Includes withdrawal and interactions."),
        Label("condition", "Condition", "c", "violet", "●",
              "The illness itself: symptoms, diagnosis, history, and why the drug was prescribed."),
        Label("dosage", "Dosage", "d", "teal", "■",
              "How much, how often, when, for how long and in what form, and how easy it is to take."),
        Label("cost", "Cost", "p", "yellow", "$",
              "What the patient pays, including insurance cover and discounts."),
        Label("overall", "Overall", "o", "brown", "★",
              "A verdict or recommendation, a bare mention of starting or stopping, and anything left over."),
    ),
)  # fmt: skip

POLARITY = Question(
    name="polarity",
    title="Polarity",
    kind="ordinal",
    machine="polarity",
    guidance=(
        "Ask whether this is good or bad news for this patient: losing weight can be either. "
        "Where a clause has “although” or “though”, go by its main part."
    ),
    labels=(
        Label("negative", "Negative", "1", "red", "−",
              "A complaint or unwelcome fact: being ill, no relief, any side effect however mild, "
              "a high price."),
        Label("neutral", "Neutral", "2", "grey", "○",
              "A bare fact such as a dose, a question, hope, guess or plain advice, or good and bad "
              "in balance."),
        Label("positive", "Positive", "3", "green", "+",
              "Praise or a welcome fact: relief, side effects absent or gone, a low price."),
    ),
)  # fmt: skip

DEFAULT = Scheme(
    questions=(ASPECT, POLARITY),
    guidance=(
        "A clause is a statement that could stand alone, with everything that depends on it.\n"
        "Split where a sentence ends, even if the full stop is missing.\n"
        "Split between two complete statements. The joining word goes with the second and punctuation "
        "with the first: “I started in May, | and the rash cleared.”\n"
        "Two verbs with one subject stay together across “and” or “or”, and part at “but”, “yet” or "
        "“however”: “It eases the ache | but upsets my stomach.”\n"
        "Do not split before “because”, “although”, “when”, “if”, “that”, “which” and the like.\n"
        "Keep a list of symptoms whole. A fragment on its own, such as “No nausea.”, is a clause."
    ),
)

# The five categories of Khoo et al., "Sentence Categorization of Consumer Drug Reviews to Identify Efficacy
# and Side Effect Information". The paper lists points on which its coders wavered; the rulings here are ours.
CATEGORY = Question(
    name="category",
    title="Category",
    kind="several",
    guidance="Choose all that apply. A sentence can be good and bad news at once, or fit none of them.",
    labels=(
        Label("history", "Patient history", "h", "violet", "●",
              "The writer's illness or its symptoms, including the diagnosis."),
        Label("positive", "Effective or positive", "e", "green", "+",
              "The drug works, or the writer speaks well of it. A welcome side effect goes here."),
        Label("negative", "Negative", "n", "red", "−",
              "Any complaint about the drug other than a named side effect, such as failing to work, or "
              "side effects in general."),
        Label("side_effect", "Side effect", "s", "orange", "▲",
              "Names at least one unwanted effect of the drug. Withdrawal symptoms and interactions count."),
        Label("other_drug", "Not on this drug", "o", "grey", "◇",
              "Is about a different medicine, such as one taken before. No other category can go with it.",
              exclusive=True),
    ),
)  # fmt: skip

KHOO = Scheme(
    questions=(CATEGORY,),
    unit="sentence",
    guidance="Keep each sentence whole, however long. Split only where one ends without a full stop.",
)

PRESETS = {
    "Aspect and polarity of clauses": DEFAULT,
    "Five categories of sentences, several to a sentence (Khoo et al.)": KHOO,
}
