import json

from tests.support.engines import NAMES, FakeEngine, hits
from tests.support.web import Reply


def test_what_search_saves_candidates_reads_back_for_every_engine(offline_project, site):
    from citewatch.tasks.search.capture import read_capture, review_queue

    offline_project.use(*(FakeEngine(site, name, hits(2)) for name in NAMES))
    found = offline_project.json("search", "varde bridge", "--limit", "2", "--save", "saved")
    assert [each["state"] for each in found["searches"]] == ["observed"] * len(NAMES)
    saved = sorted((offline_project.folder / "saved").iterdir())
    assert [len(review_queue(read_capture(path))["candidates"]) for path in saved] == [2] * len(NAMES)
    assert json.loads(offline_project.run("candidates", saved[0]).stdout) == review_queue(
        read_capture(saved[0])
    )


def test_output_chooses_what_is_printed_and_a_repeat_is_not_paid_for(offline_project, site):
    engine = FakeEngine(site, "tavily", hits(2))
    offline_project.use(engine)
    printed = {
        each: offline_project.run("search", "varde", "--output", each).stdout
        for each in ("links", "snippets", "both")
    }
    assert printed["links"].split() == [hit.url for hit in hits(2)]
    assert printed["snippets"] == "Snippet 0\nSnippet 1\n"
    assert all(part in printed["both"] for part in hits(2)[1])
    assert len(engine.requests) == 1


def test_nothing_found_and_a_failure_have_their_exit_codes(offline_project, site):
    engine = FakeEngine(site, "serper")
    offline_project.use(engine)
    offline_project.run("search", "nothing", code=1)
    engine.always = engine.quota_spent()
    assert "serper" in offline_project.run("search", "something", code=3).stderr


def test_candidates_needs_no_store_and_refuses_what_is_no_object(offline_project):
    (offline_project.folder / "list.json").write_text("[]")
    assert "not a JSON object" in offline_project.run("candidates", "list.json", code=2).stderr
    assert not offline_project.home.exists()


def test_engines_names_the_variable_to_set(offline_project):
    offline_project.env = {"EXA_API_KEY": "exa-key-123456"}
    rows = {line.split()[0]: line for line in offline_project.run("engines").stdout.splitlines()}
    assert "SERPER_API_KEY" in rows["serper"]
    assert "in use" in rows["exa"]


def test_doctor_spends_a_search_only_if_asked(offline_project, site):
    engine = FakeEngine(site, "serper")
    engine.always = Reply({"message": "Unauthorized."}, 403)
    offline_project.use(engine)
    assert "fault" not in offline_project.run("doctor").stdout
    assert engine.requests == []
    assert "fault" in offline_project.run("doctor", "--search", code=2).stdout


def test_bash_completes_commands_and_flags(offline_project):
    script = offline_project.run("completion", "bash").stdout
    complete = 'COMP_WORDS=({}); COMP_CWORD={}; COMP_LINE="${{COMP_WORDS[*]}}"; '
    complete += 'COMP_POINT=${{#COMP_LINE}}; _citewatch; echo "${{COMPREPLY[@]}}"'
    asked = f"{script}\n{complete.format('citewatch res', 1)}\n{complete.format('citewatch ask --max', 2)}"
    assert offline_project.run(command="bash", input=asked).stdout.split() == ["resume", "--max-age"]
