import pytest

from citewatch.server import temporary
from citewatch.settings.load import load_settings


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("prefect/profiles.toml", '[profiles.work]\nPREFECT_API_URL = "http://127.0.0.1:1/api"'),
        ("prefect.toml", 'api.url = "http://127.0.0.1:1/api"'),
        (".env", "PREFECT_API_URL=http://127.0.0.1:1/api"),
        ("pyproject.toml", '[tool.prefect]\napi.url = "http://127.0.0.1:1/api"'),
    ],
)
def test_no_server_starts_early_where_prefects_settings_may_name_one(
    offline_project, monkeypatch, name, text
):
    home = offline_project.folder / "prefect"
    home.mkdir()
    monkeypatch.setenv("PREFECT_HOME", str(home))
    (offline_project.folder / name).write_text(text)
    temporary.start_early(load_settings())
    assert temporary.server_in(home).origin is None
