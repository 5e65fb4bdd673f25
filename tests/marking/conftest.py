import pytest
from marking.client import Marker, serving


@pytest.fixture
def server(hw):
    with serving(hw) as process:
        yield process


@pytest.fixture
def marker(server):
    return Marker(server)
