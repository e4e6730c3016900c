"""Read an export back, and mark an answer, as Moodle and Canvas do.

Nothing here comes from `oddsbook`. The rules are those in each platform's source, which
docs/exports.md names.
"""

import base64
import html
import io
import re
import zipfile
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from urllib.parse import unquote
from xml.dom import minidom

from bs4 import BeautifulSoup

NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def children(node, tag):
    return [child for child in node.childNodes if child.nodeName == tag]


def text_at(node, *path):
    for tag in path:
        if not (found := children(node, tag)):
            return ""
        (node,) = found
    return "".join(child.data for child in node.childNodes if child.nodeType == child.TEXT_NODE)


def words(markup):
    """What a browser shows of some HTML."""
    return " ".join(BeautifulSoup(f"<p>{markup}</p>", "html.parser").get_text().split())


def linked(markup, prefix):
    """The files that some HTML points to, by their paths after a platform's prefix."""
    tags = BeautifulSoup(markup, "html.parser").select("a[href], img")
    addresses = [unquote(tag.get("href") or tag["src"]) for tag in tags]
    own = [address for address in addresses if not address.startswith("http")]
    assert all(address.startswith(prefix) for address in own), own
    return [address.removeprefix(prefix) for address in own]


@dataclass
class Imported:
    """One question. `task` and `options` are all that a student sees before answering."""

    kind: str
    task: str
    points: float
    files: dict
    afterwards: str
    options: list = field(default_factory=list)  # (HTML, share of the points, feedback)
    blanks: list = field(default_factory=list)  # Moodle: for each box, its list of answers
    ranges: list = field(default_factory=list)  # Canvas: (exact, margin)
    shuffled: bool = False
    for_marker: str = ""
    if_wrong: str = ""


def read_moodle(content):
    """Give each category's questions, by the names on its path."""
    bank = {}
    for node in children(minidom.parseString(content).documentElement, "question"):
        if node.getAttribute("type") == "category":
            path = re.split("(?<!/)/(?!/)", text_at(node, "category", "text"))
            names = tuple(re.sub(r"<\S[^>]*>?", "", n.replace("//", "/")).strip() for n in path)
            assert names[:2] == ("$course$", "top") and max(map(len, names)) <= 255
            questions = bank.setdefault(names[2:], [])
        else:
            questions.append(_moodle_question(node))
    return bank


def _moodle_question(node):
    (body,) = children(node, "questiontext")
    files = {
        file.getAttribute("name"): base64.b64decode(text_at(file))
        for file in children(body, "file")
    }
    task = text_at(body, "text")
    assert sorted(linked(task, "@@PLUGINFILE@@/")) == sorted(files)
    points = float(text_at(node, "defaultgrade") or 0)
    afterwards = text_at(node, "generalfeedback", "text")
    question = Imported(node.getAttribute("type"), task, points, files, afterwards)
    question.for_marker = text_at(node, "graderinfo", "text")
    question.shuffled = text_at(node, "shuffleanswers") == "true"
    answers = [
        (
            text_at(answer, "text"),
            float(answer.getAttribute("fraction")) / 100,
            text_at(answer, "feedback", "text"),
            text_at(answer, "tolerance"),
        )
        for answer in children(node, "answer")
    ]
    if question.kind == "multichoice":
        question.options = [answer[:3] for answer in answers]
    elif question.kind == "numerical":
        question.blanks = [answers]
    elif question.kind == "cloze":
        blank = re.compile(r"\{\d*:NUMERICAL:(.*?)(?<!\\)\}", re.DOTALL)
        question.blanks = [
            [_embedded(part) for part in re.split(r"(?<!\\)~", inside)]
            for inside in blank.findall(task)
        ]
        question.task = blank.sub("<input>", task)
    for answers in question.blanks:
        assert any(share == 1 for _, share, _, _ in answers)
        for value, _, _, tolerance in answers:
            assert re.fullmatch(rf"\*|{NUMBER}", value) and re.fullmatch(NUMBER, tolerance)
    return question


def _embedded(part):
    mark, value, tolerance, feedback = re.fullmatch(
        rf"(=|%0%)({NUMBER}):({NUMBER})#(.*)", part, re.DOTALL
    ).groups()
    feedback = html.unescape(feedback).replace("\\}", "}").replace("\\#", "#")
    return value, float(mark == "="), feedback, tolerance


def moodle_marks(question, *typed):
    """Give the share of the points, and the feedback under each box. The first match counts."""
    verdicts = []
    for answers, number in zip(question.blanks, typed, strict=True):
        matches = (
            (share, feedback)
            for value, share, feedback, tolerance in answers
            if value == "*" or _within(number, float(value), float(tolerance))
        )
        verdicts.append(next(matches, (0, "")))
    return sum(share for share, _ in verdicts) / len(typed), [said for _, said in verdicts]


def _within(number, value, tolerance):
    tolerance += 1e-14 * max(1, abs(value))
    return value - tolerance <= number <= value + tolerance


@dataclass
class CanvasQuiz:
    settings: dict
    groups: list  # (how many are drawn, points for each, questions)
    outline: set  # the path of every element in the file of questions


def read_canvas(content):
    """Follow the manifest to the quiz, its settings and its files."""
    package = zipfile.ZipFile(io.BytesIO(content))
    manifest = minidom.parseString(package.read("imsmanifest.xml"))
    resources = {r.getAttribute("identifier"): r for r in manifest.getElementsByTagName("resource")}
    paths = {key: children(r, "file")[0].getAttribute("href") for key, r in resources.items()}
    kinds = {key: resource.getAttribute("type") for key, resource in resources.items()}
    files = {paths[k]: package.read(paths[k]) for k in kinds if kinds[k] == "webcontent"}
    (ident,) = [key for key in kinds if kinds[key] == "imsqti_xmlv1p2"]
    (dependency,) = children(resources[ident], "dependency")
    meta = minidom.parseString(package.read(paths[dependency.getAttribute("identifierref")]))
    settings = {n.nodeName: text_at(n) for n in meta.documentElement.childNodes if n.localName}
    root = minidom.parseString(package.read(paths[ident])).documentElement
    (assessment,) = children(root, "assessment")
    assert assessment.getAttribute("ident") == meta.documentElement.getAttribute("identifier")
    idents = [item.getAttribute("ident") for item in root.getElementsByTagName("item")]
    assert len(set(idents)) == len(idents)
    groups = []
    for group in children(children(assessment, "section")[0], "section"):
        selection = ("selection_ordering", "selection")
        drawn = int(text_at(group, *selection, "selection_number"))
        points = float(text_at(group, *selection, "selection_extension", "points_per_item"))
        groups.append((drawn, points, [_canvas_item(i, files) for i in children(group, "item")]))
    outline = {*_outline(root), *_outline(manifest.documentElement)}
    return CanvasQuiz(settings, groups, outline | set(_outline(meta.documentElement)))


def _outline(node, above=""):
    path = f"{above}/{node.nodeName}" if above else f"{node.namespaceURI} {node.nodeName}"
    yield path
    for name, value in node.attributes.items():
        is_own = re.search("ident|title|href|linkrefid|xmlns|xsi", name)
        yield f"{path}@{name}" if is_own else f"{path}@{name}={value}"
    for child in node.childNodes:
        if child.localName:
            yield from _outline(child, path)


def _canvas_item(item, files):
    fields = {
        text_at(node, "fieldlabel"): text_at(node, "fieldentry")
        for node in item.getElementsByTagName("qtimetadatafield")
    }
    comments = {
        node.getAttribute("ident"): text_at(node, "flow_mat", "material", "mattext")
        for node in children(item, "itemfeedback")
    }
    task = text_at(item, "presentation", "material", "mattext")
    assert len(task) <= 16 * 1024
    own = {path.split("/")[-1]: files[path] for path in linked(task, "$IMS-CC-FILEBASE$/")}
    points = float(fields["points_possible"])
    question = Imported(fields["question_type"], task, points, own, comments.get("general_fb", ""))
    question.if_wrong = comments.get("general_incorrect_fb", "")
    shares, said = {}, {}
    for rule in item.getElementsByTagName("respcondition"):
        for exact in map(text_at, rule.getElementsByTagName("varequal")):
            if question.kind == "numerical_question":
                # Whatever is listed is right. The lower bound is not read: it mirrors the upper.
                assert re.fullmatch(r"-?\d+\.\d+", exact)
                (upper,) = map(text_at, rule.getElementsByTagName("varlte"))
                margin = Decimal(upper) - Decimal(exact)
                question.ranges.append([Fraction(repr(float(x))) for x in (exact, margin)])
            elif score := text_at(rule, "setvar"):
                shares[exact] = float(score) / 100
            else:
                said[exact] = comments[
                    children(rule, "displayfeedback")[0].getAttribute("linkrefid")
                ]
    if question.kind == "multiple_choice_question":
        for label in item.getElementsByTagName("response_label"):
            ident = label.getAttribute("ident")
            text = text_at(label, "material", "mattext")
            question.options.append((text, shares.get(ident, 0), said.get(ident, "")))
    return question


def canvas_accepts(question, number, *, rounds=True):
    """Mark a typed number, which Classic Quizzes first rounds to four decimals, halves outwards."""
    typed = Fraction(repr(float(number)))
    if rounds:
        size = Fraction(int(abs(Fraction(number)) * 10_000 + Fraction(1, 2)), 10_000)
        typed = size if number > 0 else -size
    return any(abs(typed - exact) <= margin for exact, margin in question.ranges)
