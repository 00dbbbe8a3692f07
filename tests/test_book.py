"""The book renders, needs no network, and has no broken link, raw TeX, error output or lost page."""

import json
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).parent.parent
SOURCES = sorted(
    path.relative_to(ROOT / "nbs")
    for path in (ROOT / "nbs").rglob("*")
    if path.suffix in {".ipynb", ".qmd"} and ".ipynb_checkpoints" not in path.parts
)
RAW_TEX = re.compile(r"\\[A-Za-z]{2,}|\$\$|\$[^\s$\d][^$]*\$")


class Page(HTMLParser):
    """What the checks need of one page."""

    def __init__(self, text):
        super().__init__()
        self.ids, self.classes, self.sidebar = set(), set(), set()
        self.links, self.resources, self.prose, self._in_code = [], [], [], 0
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        classes = (attributes.get("class") or "").split()
        self.ids.add(attributes.get("id"))
        self.classes.update(classes)
        self._in_code += tag in {"code", "pre", "script", "style", "math"}
        if target := attributes.get("href") or attributes.get("src"):
            (self.links if tag == "a" else self.resources).append(target)
            if "sidebar-link" in classes:
                self.sidebar.add(target.removeprefix("./"))

    def handle_endtag(self, tag):
        self._in_code -= tag in {"code", "pre", "script", "style", "math"}

    def handle_data(self, data):
        if not self._in_code:
            self.prose.append(data)


def faults(site):
    """Everything that is wrong with a rendered site, a line each."""
    pages = {path: Page(path.read_text(encoding="utf-8")) for path in site.resolve().rglob("*.html")}
    for path, page in pages.items():
        found = [f"raw TeX {tex!r}" for text in page.prose for tex in RAW_TEX.findall(text)]
        found += [
            f"error output {name}" for name in page.classes & {"cell-output-error", "cell-output-stderr"}
        ]
        found += [f"outside resource {target}" for target in page.resources if urlsplit(target).netloc]
        for target in page.links + page.resources:
            address = urlsplit(target)
            if address.scheme or address.netloc:
                continue
            file = (path.parent / unquote(address.path)).resolve() if address.path else path
            file = file / "index.html" if file.is_dir() else file
            anchors = pages[file].ids if file in pages else ()
            lost = address.fragment and unquote(address.fragment) not in anchors
            if lost or not file.is_file() or file.suffix in {".ipynb", ".qmd"}:
                found.append(f"broken link {target}")
        yield from (f"{path.relative_to(site.resolve())}: {fault}" for fault in found)
    for sheet in site.rglob("*.css"):
        if re.search(r"""(@import\s*|url\()["']?(https?:)?//""", sheet.read_text(encoding="utf-8")):
            yield f"{sheet.name}: outside resource"


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ('<a href="gone.html">', "broken link"),
        ('<a href="page.html#gone">', "broken link"),
        ('<img src="gone.png">', "broken link"),
        (r'<span class="math">$\frac{1}{$</span>', "raw TeX"),
        ('<div class="cell-output-error">', "error output"),
        ('<script src="https://example.org/a.js"></script>', "outside resource"),
    ],
)
def test_each_kind_of_fault_is_found(tmp_path, html, fault):
    (tmp_path / "page.html").write_text(rf'<a id="a" href="#a"><code>\alpha</code></a>{html}')
    (found,) = faults(tmp_path)
    assert fault in found


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if shutil.which("quarto") is None:
        pytest.skip("needs Quarto on PATH")
    folder = tmp_path_factory.mktemp("book")
    shutil.copytree(ROOT / "nbs", folder / "nbs")
    shutil.copy(ROOT / "pyproject.toml", folder)
    docs = "from nbdev.quarto import nbdev_docs; nbdev_docs.__wrapped__()"
    subprocess.run([sys.executable, "-P", "-c", docs], cwd=folder, check=True)
    return folder / "_docs"


@pytest.mark.book
def test_book(site):
    # One test, so that workers who share the suite do not each render the book.
    found = list(faults(site))
    sidebar = Page((site / "contributing.html").read_text(encoding="utf-8")).sidebar
    searched = {urlsplit(entry["href"]).path for entry in json.loads((site / "search.json").read_bytes())}
    for source in SOURCES:
        page = source.with_suffix(".html").as_posix()
        found += [f"{page}: not in the sidebar of _quarto.yml"] * (page not in sidebar)
        found += [f"{page}: not in the search index"] * (page not in searched)
    assert not found, "\n".join(found)
