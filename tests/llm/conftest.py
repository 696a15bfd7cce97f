import pytest

from citewatch.llm.profile import forget_servers


@pytest.fixture(autouse=True)
def unknown_servers():
    """A port may be used again, by a test whose server is another."""
    forget_servers()
    yield
    forget_servers()
