from importlib import metadata

import click
import numpy as np
import pytest

import pegboard_strategies
from pegboard.provenance.libraries import library_at, library_of


def test_libraries_are_known_by_name_and_our_strategies_get_no_favours():
    assert [library_of(one.__name__) for one in (np, click)] == [
        f"{name} {metadata.version(name)}" for name in ("numpy", "click")
    ]
    assert library_of("json.decoder").startswith("Python 3.")
    assert library_of(pegboard_strategies.__name__) is None


@pytest.mark.parametrize(
    ("name", "files", "library"),
    [
        ("from_an_index", {}, True),
        ("from_a_path", {"direct_url.json": "{}"}, False),
        ("from_conda", {"direct_url.json": "{}", "INSTALLER": "conda"}, True),
        ("a_plugin", {"entry_points.txt": "[pegboard]\na = a_plugin"}, False),
    ],
)
def test_a_package_that_can_change_under_one_version_is_read(write, name, files, library):
    for file, text in ({"METADATA": f"Name: {name}\nVersion: 1"} | files).items():
        write(f"site-packages/{name}-1.dist-info/{file}", text)
    assert (
        library_at(str(write(f"site-packages/{name}/__init__.py", ""))) == f"{name} 1"
    ) == library
