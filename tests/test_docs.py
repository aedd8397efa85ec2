"""The README and docs/ are run: each evlang block, each Python block, and each link."""

import re
import shutil
from pathlib import Path

import pytest

import evlang
from evlang.base import limits
from evlang.display.formats import stream
from evlang.frontends import examples
from evlang.language.diagnostics import draw
from evlang.language.scripts import Script

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(evlang|python)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.M | re.S)


# The reference's examples run when it is made, and a golden test compares it.
@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if BLOCK.search(p.read_text("utf-8")) and p.name != "reference.md"],
    ids=lambda page: page.name,
)
def test_blocks_run_in_order_and_print_what_follows_them(page, ev, tmp_path, request):
    shutil.copytree(examples.FOLDER / "data", tmp_path / "data")
    python_names = {}

    def rerun(block):
        language, code, shown = block.groups()
        if language == "python":
            exec(code, python_names)
            return block[0]
        try:
            printed = "".join(stream(ev.execute(Script.of(code, "example.ev")), "text", 4))
        except evlang.EvlangError as error:
            if not (shown or "").startswith("error"):
                raise
            printed = draw(error) + "\n"
        return block[0] if shown is None else f"```evlang\n{code}```\n\n```text\n{printed}```\n"

    current = BLOCK.sub(rerun, page.read_text("utf-8"))
    if request.config.getoption("--update-golden"):
        page.write_text(current, "utf-8")
    assert current == page.read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_limits_page_states_every_limit():
    page = (ROOT / "docs" / "limits.md").read_text("utf-8")
    stated = {
        name: int(n.replace(",", "")) for n, name in re.findall(r"\| ([\d,]+) <!-- (\w+) -->", page)
    }
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}
