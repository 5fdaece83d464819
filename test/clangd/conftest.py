import textwrap

import pytest


@pytest.fixture
def project(tmp_path):
    """Writes files into a project of their own, and gives its folder."""
    (tmp_path / ".git").mkdir()
    (tmp_path / ".clang-tidy").write_text("Checks: -*,bugprone-integer-division\n")

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text).removeprefix("\n"))
        return tmp_path

    return write
