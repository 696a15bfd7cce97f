from itertools import pairwise

import pytest
from prov.model import ProvActivity, ProvAgent, ProvAssociation, ProvDerivation, ProvDocument, ProvRelation

from citewatch.report.formats import render
from tests.support.reports import full_report, hostile_report, report


def loaded(run):
    return ProvDocument.deserialize(content=render(run, "prov"), format="json")


def test_a_claim_leads_back_to_its_capture():
    document = loaded(full_report())
    derivations = {tuple(map(str, record.args[:2])) for record in document.get_records(ProvDerivation)}
    run = full_report().run_id
    chain = ["claim/2", "quote/2-0", f"passage/{run}-r1-p0", f"retrieval/{run}-r1"]
    chain = [f"run:{name}" for name in [*chain, "candidate/source-1", "capture/search-0"]]
    assert set(pairwise(chain)) <= derivations
    assert document.get_record("run:quote/2-0")[0].value == {"Skarvik has 38 turbines."}


def test_each_activity_has_an_agent():
    document = loaded(full_report())
    agents = {record.identifier for record in document.get_records(ProvAgent)}
    doers = dict(record.args[:2] for record in document.get_records(ProvAssociation))
    assert all(doers[activity.identifier] in agents for activity in document.get_records(ProvActivity))
    assert {"run:engine/serper", "run:reviewer/auto", "cw:citewatch"} <= set(map(str, agents))


@pytest.mark.parametrize("run", [full_report(), hostile_report(), report("failed")])
def test_every_relation_joins_records_that_exist(run):
    document = loaded(run)
    relations = list(document.get_records(ProvRelation))
    assert relations
    assert all(document.get_record(end) for relation in relations for end in relation.args[:2])
