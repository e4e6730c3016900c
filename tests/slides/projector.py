"""Go through a deck in a browser, as on a projector, and say what is wrong with each slide."""

from tests.browsers import Visit

SCREEN = {"width": 1280, "height": 720}

# Measured on the screen and apart from deck.js, so that it also checks that script's own fitting.
FAULTS = """() => {
    const sheet = Reveal.getCurrentSlide().querySelector(".sheet");
    const all = selector => [...sheet.querySelectorAll(selector)].filter(e => e.checkVisibility());
    const found = [];
    const outside = (box, room) => box.left < room.left - 1 || box.right > room.right + 1
        || box.top < room.top - 1 || box.bottom > room.bottom + 1;
    const screen = {left: 0, top: 0, right: innerWidth, bottom: innerHeight};
    for (const part of all("h1, h2, p, li, table, pre, img, iframe, mjx-container > svg")) {
        if (outside(part.getBoundingClientRect(), screen) || part.matches("pre")
            && part.scrollWidth > part.clientWidth + 1) found.push(`${part.tagName} does not fit`);
    }
    if (sheet.dataset.shrunk) found.push(`fits only at ${sheet.dataset.shrunk}% of its size`);
    for (const maths of Reveal.getCurrentSlide().querySelectorAll(".math")) {
        if (!maths.querySelector("svg") || maths.querySelector("[data-mjx-error]"))
            found.push(`bad maths: ${maths.textContent}`);
    }
    const words = sheet.cloneNode(true);
    words.querySelectorAll("pre, code, .math, .interactive, .word").forEach(each => each.remove());
    const raw = words.textContent
        .match(/\\\\[a-z(]+|\\{(eval|calc)|```|\\*\\*|\\$\\$|\\?\\?|\\|--/);
    if (raw) found.push(`raw markup: ${raw[0]}`);
    for (const image of all("img")) {
        if (image.alt.length < 20) found.push("a picture has no alt text");
        if (!image.naturalWidth) found.push("a picture is broken");
    }
    for (const frame of sheet.querySelectorAll("iframe")) {
        const inner = frame.contentDocument;
        if (!frame.title || !inner.querySelector("#panels svg")) found.push("a figure is dead");
        if (inner.body.offsetHeight > frame.offsetHeight) found.push("a figure is cut off");
        if (frame.getBoundingClientRect().width < 1000) found.push("a figure is small");
    }
    return found;
}"""

# Shows every step, and waits for the frame in which an interactive figure redraws.
TURN_TO = """async place => {
    Reveal.slide(place, 0, 99);
    if (Reveal.getCurrentSlide().querySelector("iframe"))
        for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
}"""


def each_slide(page):
    """Turn to each slide, and yield its number."""
    page.evaluate("deckReady")
    for place in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate(TURN_TO, place)
        yield place + 1


class Projector(Visit):
    """A deck opened from disk, in a tab that notes a request for anything else."""

    def __init__(self, browser, file):
        super().__init__(browser, file.as_uri(), SCREEN)
        self.page.goto(file.as_uri())
        self.page.evaluate("deckReady")

    def faults(self):
        page = self.page
        found = [f"slide {n}: {fault}" for n in each_slide(page) for fault in page.evaluate(FAULTS)]
        return found + self.problems
