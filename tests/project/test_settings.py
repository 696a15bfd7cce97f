from datetime import timedelta

import pytest

from citewatch import InputError
from citewatch.settings.load import load_settings

TOML = 'engines = ["serper"]\n[fetch]\ntimeout = "9s"\n'
TOML += '[[watch]]\nname = "橋"\nquestion = "橋の長さは？"\nfiles = "a.md"\n'


@pytest.fixture
def saved(offline_project):
    def save(text, encoding="utf-8"):
        (offline_project.folder / "citewatch.toml").write_bytes(text.encode(encoding))
        return load_settings()

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_file_reads_the_same_however_it_was_saved(saved, encoding, line_end):
    settings = saved(TOML.replace("\n", line_end), encoding)
    assert (settings.fetch.timeout, settings.watch[0].question) == (timedelta(seconds=9), "橋の長さは？")


def test_a_model_folder_follows_the_file_and_a_hub_name_stays(saved, offline_project, monkeypatch):
    (offline_project.folder / "models" / "mine").mkdir(parents=True)
    saved('rank.model = "models/mine"\nverify.model = "owner/name"')
    monkeypatch.setenv("CITEWATCH_CONFIG", str(offline_project.folder / "citewatch.toml"))
    monkeypatch.chdir("/")
    settings = load_settings()
    assert settings.rank.model == str(offline_project.folder / "models" / "mine")
    assert settings.verify.model == "owner/name"


def test_the_environment_overrides_the_file_and_paths_follow_the_file(saved, offline_project, monkeypatch):
    saved(TOML)
    monkeypatch.setenv("CITEWATCH_CONFIG", str(offline_project.folder / "citewatch.toml"))
    monkeypatch.setenv("CITEWATCH_FETCH__TIMEOUT", "1m30s")
    monkeypatch.setenv("CITEWATCH_FETCH__DENY_HOSTS", '["a.example", "b.example"]')
    monkeypatch.setenv("CITEWATCH_ENGINES", "brave,exa")
    monkeypatch.chdir("/")
    settings = load_settings()
    assert (settings.fetch.timeout.seconds, settings.engines) == (90, ["brave", "exa"])
    assert settings.fetch.deny_hosts == ["a.example", "b.example"]
    assert settings.watch[0].files == [offline_project.folder / "a.md"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[fetch]\nmax_page = 3", "Did you mean `max_pages`"),
        ("max_pages = 3", r"belongs under \[fetch\]"),
        ('[fetch]\nengines = ["exa"]', "belongs at the top"),
        ('[cache]\nmax_age = "a day"', "not a duration"),
        ("[fetch]\ntimeout = “30s”", "straight quotes"),
        ("[fetch]\nmax_pages =\u30003", "full-width space"),
        ('[[watch]]\nname = "a"\nquestion = "Why?"\ntimezone = "Tokyo"', "not a time zone"),
        ('[[watch]]\nname = "a"\nquestion = "Why?"\nschedule = "0 0 8 * * *"', "five fields"),
        ('[[watch]]\nname = "a"\nquestion = "Why?"\n' * 2, "two watches are named"),
        *(
            (f'[[watch]]\nname = "a"\nquestion = "Why?"\n{typed} = "b"', f"Did you mean `{meant}`")
            for typed, meant in [
                ("query", "queries"),
                *((one, f"{one}s") for one in ("engine", "url", "file", "capture")),
            ]
        ),
        ('[watch]\nname = "a"\nquestion = "Why?"', r"\[\[watch\]\]"),
        ('[engine.serper]\napi_kye = "sk-secret-value"', "Did you mean `api_key`"),
    ],
)
def test_a_mistake_is_named_with_its_cure(saved, text, message):
    with pytest.raises(InputError, match=message) as raised:
        saved(text)
    assert "sk-secret-value" not in str(raised.value)
