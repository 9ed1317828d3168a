import zipfile

import pytest
from wine import BUILD, Wine


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """One private Wine prefix, with the .zip unpacked in a folder of an awkward name."""
    wine = Wine(tmp_path_factory.mktemp("wine"))
    try:
        wine.boot()
        (archive,) = (BUILD / "packages").glob("*.zip")
        zipfile.ZipFile(archive).extractall(wine.drive)
        (wine.drive / archive.stem).rename(wine.tools)
        yield wine
    finally:
        wine.stop()


@pytest.fixture
def wine(prefix):
    """Windows with Wine's own OpenCL.dll, which leads to the host's PoCL."""
    yield prefix
    prefix.reset()


@pytest.fixture
def windows(wine):
    """Windows with a loader that reads the registry, and nothing registered."""
    wine.use_test_loader()
    return wine
