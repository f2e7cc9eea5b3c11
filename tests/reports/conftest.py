from html.parser import HTMLParser

import pytest


class Parsed(HTMLParser):
    """A page as the list of its tags, and the text that follows each."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.texts = [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.addresses += [found[name] for name in ("src", "href") if name in found]
        if tag != "span":
            self.tags.append(f"{tag}.{found['class']}" if "class" in found else tag)
            self.texts.append("")

    def handle_data(self, data):
        if self.texts:
            self.texts[-1] += data

    def of(self, tag):
        return [text.strip() for name, text in zip(self.tags, self.texts) if name == tag]

    @property
    def is_inert(self):
        """Whether it runs nothing, and loads nothing from outside."""
        inside = all(address.startswith(("data:", "#")) for address in self.addresses)
        return inside and not {"script", "b", "link", "iframe"} & set(self.tags)


@pytest.fixture(scope="session")
def parsed():
    return Parsed
