import pytest

from citewatch.judge.support.verifier import load_verifier
from citewatch.settings import Settings


@pytest.fixture
def rules():
    return load_verifier(Settings(verify={"model": "none"}), "")


@pytest.fixture(params=["none", pytest.param("auto", marks=pytest.mark.heavy)])
def verifier(request):
    """Rules alone, and with the default models."""
    loaded = load_verifier(Settings(verify={"model": request.param}), "")
    yield loaded
    assert loaded.notice is None
