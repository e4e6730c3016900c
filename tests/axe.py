"""axe-core, with its arithmetic of colours made quicker.

Most of axe's time goes on contrast, where it makes dozens of colours for each word of code. Neither
change here touches a rule, and tests/site/test_browser.py holds every result to plain axe's.
"""

from axe_playwright_python.base import AXE_SCRIPT

# axe keeps each private field of a colour in a WeakMap, which is slow to fill and to collect.
_FIELDS_ON_THE_OBJECT = """
class WeakMap {
    #key = Symbol();
    has(object) { return Object.hasOwn(object, this.#key); }
    get(object) { return object[this.#key]; }
    set(object, value) { object[this.#key] = value; return this; }
    add(object) { return this.set(object, true); }
    delete(object) { return delete object[this.#key]; }
}
const WeakSet = WeakMap;
"""
_EACH_COLOUR_PARSED_ONCE = """
const colours = axe.commons.color.Color.prototype, parse = colours.parseString, parsed = new Map();
colours.parseString = function (text) {
    if (!parsed.has(text)) {
        const {r, g, b, alpha} = parse.call(this, text);
        parsed.set(text, {r, g, b, alpha});
    }
    return Object.assign(this, parsed.get(text));
};
"""
QUICK_AXE = f"{_FIELDS_ON_THE_OBJECT} {{ {AXE_SCRIPT}\n}} {{ {_EACH_COLOUR_PARSED_ONCE} }}"

OPTIONS = {
    "preload": False,  # axe would ask for the theme's imported style sheet at the wrong address
    "resultTypes": ["violations"],
    "rules": {"label-content-name-mismatch": {"enabled": True}},
}
_SERIOUS = """async options => (await axe.run(options)).violations
    .filter(rule => ["serious", "critical"].includes(rule.impact))
    .map(rule => `${rule.id}: ${rule.nodes.slice(0, 3).map(node => node.html.slice(0, 150))}`)"""


def load_axe(page, script=QUICK_AXE):
    """Put axe into each frame that lacks it."""
    for frame in page.frames:
        if not frame.evaluate("'axe' in window"):
            frame.evaluate(f"() => {{ {script} }}")


def serious_violations(page, **options):
    """List what axe calls serious or critical."""
    load_axe(page)
    return page.evaluate(_SERIOUS, OPTIONS | options)
