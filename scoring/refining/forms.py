"""The editor's form, and the forms of the Rules pages."""

from typing import Any

from django import forms

from annotation.errors import Refusal
from annotation.presets import ASPECT, POLARITY
from scoring.refining.wording import LIST_USES, as_typed
from scoring.rules import edits, notation
from scoring.rules.classes import CLASSES
from scoring.rules.recipes import Recipe
from scoring.rules.vocabulary import NO_ENTRY, Entry

KINDS = {
    "term": "Word or idiom",
    "disorder": "Disorder",
    "pattern": "Pattern",
    "cue": "Aspect cue",
    "treats": "Treated illness",
}
TAGS = {part: tag for tag, part in notation.PARTS_OF_SPEECH.items()}


class EditForm(forms.Form):
    kind = forms.ChoiceField(choices=KINDS)
    term = forms.CharField(max_length=notation.LONGEST, error_messages={"required": "Type a word or phrase."})
    prior = forms.FloatField(required=False, error_messages={"invalid": "A prior is a number from −1 to +1."})
    classes = forms.MultipleChoiceField(choices=CLASSES, required=False)
    outcome = forms.ChoiceField(
        choices={label.value: label.name for label in POLARITY.labels}, required=False
    )
    aspect = forms.ChoiceField(choices={label.value: label.name for label in ASPECT.labels}, required=False)
    votes = forms.IntegerField(required=False)
    when = forms.CharField(required=False)
    note = forms.CharField(required=False)

    def edit(
        self, draft: Recipe
    ) -> edits.Term | edits.Disorder | edits.Pattern | edits.AspectCue | edits.Treats:
        if not self.is_valid():
            raise Refusal(" ".join(str(error) for errors in self.errors.values() for error in errors))
        data = self.cleaned_data
        term, shared = data["term"], {"when": tuple(data["when"].split(";")), "note": data["note"]}
        match data["kind"]:
            case "disorder":
                return edits.Disorder(term, **shared)
            case "treats":
                return edits.Treats(term, **shared)
            case "pattern":
                return edits.Pattern(term, data["outcome"], **shared)
            case "cue":
                return edits.AspectCue(term, data["aspect"], data["votes"] or edits.SETTLING, **shared)
        edit = edits.Term(term, data["prior"], tuple(data["classes"]), **shared)
        # Classes that were left alone stay as they are in each part of speech, and for each alternative.
        untouched = set(data["classes"]) == meaning(draft.without([edit]), term, data["when"]).classes
        if self.classes_are_stale or untouched:
            return edits.Term(term, data["prior"], None, **shared)
        return edit

    @property
    def classes_are_stale(self) -> bool:
        """They were ticked for a term that has been retyped since."""
        return self.data.get("classes_of", self.data.get("term")) != self.data.get("term")


def meaning(recipe: Recipe, typed: str, about: str = "") -> Entry:
    """What the word lists say of a term, for a drug or condition."""
    try:
        words = next(notation.expand(notation.checked(typed)))
    except Refusal:
        return NO_ENTRY
    vocabulary = recipe.scorer().situations.vocabulary(about, "")
    if len(words) > 1:
        return vocabulary.entry(*words) or NO_ENTRY
    word = notation.bare(words[0])
    return vocabulary.words[word, word, "" if word == words[0] else TAGS[words[0][-1]]]


def fields_of(edit: edits.Worded) -> dict[str, Any]:
    """To open an edit in the form."""
    fields = {name: getattr(edit, name) for name in edit.__struct_fields__}
    return {name: value for name, value in fields.items() if value is not None} | {
        "kind": edit.__struct_config__.tag,
        "term": as_typed(edit.term),
        "when": "; ".join(edit.when),
    }


class WordListForm(forms.Form):
    file = forms.FileField(
        label="Word list",
        help_text="MPQA, SentiWordNet, or a CSV or text file with a word and its value on each line.",
    )
    use = forms.ChoiceField(
        label="Use it",
        choices={use: text[0].upper() + text[1:] for use, text in LIST_USES.items()},
        initial="gaps",
        widget=forms.RadioSelect,
    )
