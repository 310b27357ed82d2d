"""Prints the API reference from the headers. Usage: python3 tools/reference.py > docs/api.md"""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[1] / "include/grn"
FIRST = ["common", "context", "dataset", "ranker", "result", "network"]
COMMENT = re.compile(r"/\*(.*?)\*/\n?", re.DOTALL)


def listed_tags(text: str) -> str:
    """@param and @return become the items of a list."""
    description, at, tags = text.partition("@")
    if not at:
        return text
    items = []
    for tag in map(str.split, tags.split("@")):
        names = 1 + next(place for place, word in enumerate(tag[1:]) if not word.endswith(","))
        label = "Returns" if tag[0] == "return" else f"`{' '.join(tag[1 : 1 + names])}`:"
        items.append(" ".join(["-", label, *tag[1 if tag[0] == "return" else 1 + names :]]))
    return "\n\n".join(filter(None, [description.strip(), "\n".join(items)]))


def prose(comment: str) -> str:
    """An indented paragraph is shown as it is. Elsewhere, names from the API are set as code."""
    paragraphs = []
    for paragraph in listed_tags(re.sub(r"^ \*? ?", "", comment.rstrip(), flags=re.MULTILINE)).split("\n\n"):
        if paragraph.startswith("  "):
            paragraphs.append(f"```text\n{textwrap.dedent(paragraph)}\n```")
        else:
            code = r"`[^`]*`|\b(?:grn|GRN)_\w+(?:\(\))?|\w*\[[^]]*\*[^]]*\]|\"\*[^\"]*\""
            paragraphs.append(re.sub(code, lambda found: f"`{found[0].strip('`')}`", paragraph))
    return "\n\n".join(paragraphs)


def without_attributes(declaration: re.Match[str]) -> str:
    """Continued lines move left with their first."""
    return declaration[2].replace("\n" + " " * len(declaration[1]), "\n")


def entries(header: Path, body: str) -> Iterator[str]:
    for paragraph in body.strip().split("\n\n"):
        comment = COMMENT.match(paragraph)
        code = paragraph[comment.end() :] if comment else paragraph
        if not comment and re.search(r"^GRN_.*(?<!_free)\(", code, re.MULTILINE):
            raise SystemExit(f"{header}: this needs a comment:\n{code}")
        if code:
            code = re.sub(r"^(GRN_API |GRN_FALLIBLE )([^;]*)", without_attributes, code, flags=re.MULTILINE)
            yield "```c\n" + re.sub(r" +\\$", r" \\", code, flags=re.MULTILINE) + "\n```"
        if comment:
            yield prose(comment[1]) if code else f"**{prose(comment[1])}**"


def section(header: Path) -> Iterator[str]:
    text = header.read_text()
    yield f"## {header.name}"
    yield prose(COMMENT.findall(text)[0])
    yield from entries(header, text.split("\nGRN_BEGIN_DECLS\n")[1].split("\nGRN_END_DECLS\n")[0])


def main() -> None:
    names = FIRST + sorted({path.stem for path in HEADERS.glob("*.h")} - {*FIRST, "grn"})
    parts = [
        "# API reference",
        "`tools/reference.py` makes this page from the headers. `<grn/grn.h>` includes them all.\n"
        "Each description follows its declarations. [library.md](library.md) is the introduction.",
        ",\n".join(f"[{name}](#{name}h)" for name in names),
    ]
    for name in names:
        parts += section(HEADERS / f"{name}.h")
    print("\n\n".join(parts))


if __name__ == "__main__":
    main()
