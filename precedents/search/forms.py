from django import forms

from precedents.fields import LimitedText, WordList
from precedents.search.models import SynonymGroup
from precedents.search.terms import STOP_WORDS, terms, words


class SynonymGroupForm(forms.ModelForm[SynonymGroup]):
    words = LimitedText(
        "search",
        help_text="Words or phrases, with commas between them. A search for any of them finds "
        "precedents that use any other, in every policy. There is no need to list their endings.",
    )

    class Meta:
        model = SynonymGroup
        fields = ["words"]

    def clean_words(self) -> str:
        typed = self.cleaned_data["words"].replace("\n", ",").replace(";", ",").replace("、", ",")
        phrases = [" ".join(phrase.split()) for phrase in WordList().clean(typed)]
        for phrase in phrases:
            if STOP_WORDS.issuperset(terms(words(phrase))):
                raise forms.ValidationError(
                    f"Search ignores “{phrase}”, which is only punctuation or very common words."
                )
        if len(phrases) < 2:
            raise forms.ValidationError(
                "Give at least two words or phrases, with commas between them."
            )
        return ", ".join(phrases)
