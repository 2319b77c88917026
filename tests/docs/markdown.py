"""Reads as much of Markdown as the docs use."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
CODE_SPAN = re.compile(r"(`+)(.+?)\1")


@dataclass
class Block:
    language: str
    text: str


class Page:
    def __init__(self, path):
        self.path = path
        self.name = str(path.relative_to(ROOT))
        source = path.read_text(encoding="utf-8")
        self.blocks = [Block(language, text) for _, language, text in FENCE.findall(source)]
        self.prose = FENCE.sub("", source)

    def anchors(self):
        """The ids that GitHub gives the headings."""
        found = set()
        for heading in re.findall(r"^#+ (.*)", self.prose, re.MULTILINE):
            words = re.sub(r"\]\(.*?\)", "", heading).lower()
            anchor = first = re.sub(r"[^\w -]", "", words).replace(" ", "-")
            repeats = 0
            while anchor in found:
                repeats += 1
                anchor = f"{first}-{repeats}"
            found.add(anchor)
        return found

    def relative_links(self):
        targets = re.findall(r"\]\(([^)\s]+)\)", CODE_SPAN.sub("", self.prose))
        return [target for target in targets if not re.match(r"\w+:", target)]

    def paragraphs(self):
        return [text.strip("\n").split("\n") for text in re.split(r"\n{2,}", self.prose) if text.strip()]

    def code_lines(self):
        """What a reader may type: fenced blocks other than output, indented blocks, and code within a sentence."""
        texts = [block.text for block in self.blocks if block.language != "text"]
        for lines in self.paragraphs():
            if lines[0].startswith("    "):
                texts.append("\n".join(lines))
            else:
                texts += [code for _, code in CODE_SPAN.findall(" ".join(lines))]
        return [line for text in texts for line in re.sub(r"[\\^]\n", " ", text).splitlines()]


def all_pages():
    return [Page(path) for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]]
