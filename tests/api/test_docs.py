import ast
import re

import pytest
from lab import ROOT

from vitalfew.api.keywords import keyword_sections


def examples(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)
    return [block for block in blocks if "SNAKEFILE" not in block]


@pytest.mark.parametrize("page", ["first-steps.md", "python.md"])
def test_the_examples_run_and_give_the_lists_in_their_comments(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope, checked = {"__name__": "__main__"}, 0
    for block in examples(page):
        exec(block, scope)
        for code, shown in re.findall(r"^(?:print\()?(\w+\.\w+\(\))\)?  # (\[.*\])$", block, re.M):
            assert list(eval(code, scope)) == ast.literal_eval(shown)
            checked += 1
    assert checked


def test_the_reference_names_every_keyword():
    page = (ROOT / "docs" / "python.md").read_text()
    assert [name for name in keyword_sections() if f"`{name}`" not in page] == []
