"""Which model judges, and what happens when there is none."""

import numpy as np
import pytest

from citewatch.errors import InputError
from citewatch.inference.errors import ModelError
from citewatch.judge.support import entailment
from citewatch.judge.support.verifier import check_verifier_settings, load_verifier
from citewatch.settings import Settings
from citewatch.tasks.verify.audit import audit
from tests.support.sources import source
from tests.support.tiny_model import save_model, weights_that_like

PAGE = source("The bridge is 1,200 m long.")


@pytest.fixture
def wanted(monkeypatch):
    """The names of the models that were asked for. None of them can be had."""
    names = []

    def refuse(name, *_):
        names.append(name)
        raise ModelError("The hub cannot be reached.")

    monkeypatch.setattr(entailment, "load_classifier", refuse)
    return names


def own_model(tmp_path, labels):
    """One that gives its first label to any pair with the word `granite`, and its second to the others."""
    weights = weights_that_like("granite")
    weights["classifier.weight"] = np.vstack([weights["classifier.weight"], -weights["classifier.weight"]])
    weights["classifier.bias"] = np.zeros(2)
    folder = save_model(tmp_path / "model", weights, labels=labels)
    return load_verifier(Settings(home=tmp_path, verify={"model": str(folder)}), "")


def test_offline_the_rules_judge_and_a_notice_says_so(wanted):
    verifier = load_verifier(Settings(), "How long is the bridge?")
    verdicts = [
        audit(f"The bridge is {length} long.", PAGE, verifier).citation.verdict
        for length in ("1.2 km", "3 km")
    ]
    assert verdicts == ["supported", "contradicted"]
    assert (verifier.name, wanted) == ("rules", [entailment.ENGLISH])
    assert verifier.notice == "Claims were checked by rules alone. The hub cannot be reached."


def test_a_sentence_copied_from_its_source_needs_no_model(wanted):
    assert audit(PAGE.document.text, PAGE, load_verifier(Settings(), "")).citation.verdict == "supported"
    assert wanted == []


@pytest.mark.parametrize(
    ("claim", "text", "model"),
    [
        ("In 1986, O'Neal died in a crash.", "In 1986, O'Neal lost her life in a crash.", entailment.ENGLISH),
        ("橋の長さは1.2kmです。", "The bridge is 1,200 m long.", entailment.MULTILINGUAL),
        ("The bridge is 1.2 km long.", "Die Brücke ist 1200 Meter lang.", entailment.MULTILINGUAL),
        ("橋の長さは1.2kmです。", "橋の全長は1,200メートルである。", entailment.MULTILINGUAL),
    ],
)
def test_the_english_model_reads_only_english(wanted, claim, text, model):
    audit(claim, source(text), load_verifier(Settings(), ""))
    assert wanted == [model]


def test_a_model_that_the_user_names_decides_but_cannot_overrule_a_figure(tmp_path):
    verifier = own_model(tmp_path, ["ENTAILMENT", "not_entailment"])
    claims = ["The granite bridge is long.", "The bridge is long.", "The granite bridge is 3 km long."]
    assert [audit(each, PAGE, verifier).citation.verdict for each in claims] == [
        "supported",
        "not_found",
        "not_found",
    ]


def test_a_model_for_another_task_is_refused(tmp_path):
    with pytest.raises(InputError, match="no label for entailment"):
        own_model(tmp_path, ["positive", "negative"])


def test_a_name_that_is_no_model_is_refused_before_the_run():
    with pytest.raises(InputError, match="neither a folder nor a name"):
        check_verifier_settings(Settings(verify={"model": "the best one"}))
