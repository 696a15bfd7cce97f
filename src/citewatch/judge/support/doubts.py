"""What the words alone give reason to suspect. The score weighs each doubt; with no model, any one refuses."""

from collections.abc import Iterator

from citewatch.judge.support.about import other_subjects
from citewatch.judge.support.certainty import dropped_doubt
from citewatch.judge.support.names import lacking_names, stranger_in, without_owner
from citewatch.judge.support.overlap import ON_TOPIC, coverage, is_on_topic
from citewatch.judge.support.polarity import reversal
from citewatch.judge.support.premise import Objection, Premise
from citewatch.judge.support.rivals import misplaced_figure


def doubts(claim: str, premise: Premise) -> Iterator[tuple[str, Objection]]:
    """Each under the name of its feature, the gravest first."""
    if all(sentence.text.endswith(("?", "？")) for sentence in premise.sentences):
        yield "only_asks", Objection("The source only asks.")
    yield from lacking_names(claim, premise)
    source = premise.sentences[0].source
    around = f"{premise.context}\n{premise.text}"
    if source.document.subject and (name := stranger_in(without_owner(claim, source), source, around)):
        reason = f"The source says this of {source.document.subject}, and not of {name}."
        yield from ((doubt, Objection(reason, lacking=name)) for doubt in ("name_lacking", "other_subject"))
    yield from other_subjects(claim, premise)
    if misplaced := misplaced_figure(claim, premise):
        yield "figure_elsewhere", misplaced
    if reversed_ := reversal(claim, premise):
        yield "reversed", reversed_
    if not is_on_topic(claim, premise) and coverage(claim, premise.labels) >= ON_TOPIC:
        yield "only_in_labels", Objection("Only the source's title or headings have the claim's words.")
    if doubt := dropped_doubt(claim, premise.sentences[0].statement):
        yield "drops_doubt", Objection(f"The claim drops the source's “{doubt}”.")
