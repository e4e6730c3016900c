"""Write pools as a Canvas quiz in QTI 1.2, with a question group for each."""

import io
import secrets
import zipfile
from decimal import Decimal
from xml.etree.ElementTree import Element

from helpers.marking import IntervalScheme, NumberScheme
from oddsbook.errors import UserError
from oddsbook.exporting.canvas_answers import Asked, asked_of
from oddsbook.exporting.numerals import value_text
from oddsbook.exporting.pools import Pool
from oddsbook.exporting.report_notes import ExportNotes
from oddsbook.exporting.safe_html import line_html, list_html, with_addresses
from oddsbook.exporting.stand_alone import StandAlone
from oddsbook.exporting.xml_writing import add, xml_bytes

# Canvas replaces a text of over 16,384 characters with a notice, after lengthening its links.
MOST_CHARACTERS = 15_000
_FOLDER = "quiz-files"
_RESPONSE = "response1"
_TYPES = {"choice": "multiple_choice_question", "written": "essay_question"}


def canvas_quiz(pools: list[Pool], title: str, notes: ExportNotes) -> bytes:
    """Give the zip file."""
    # An import with the identifiers of an earlier one could replace its questions.
    ident = f"odds{secrets.token_hex(12)}"
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    assessment = add(root, "assessment", ident=ident, title=title[:250])
    _fields(assessment, "qtimetadata", cc_maxattempts=1)
    top = add(assessment, "section", ident="root_section")
    files: dict[str, bytes] = {}
    for place, pool in enumerate(pools, start=1):
        name = pool.question.part.title[:200]
        group = add(top, "section", ident=f"{ident}_{place}", title=name)
        selection = add(group, "selection_ordering/selection")
        add(selection, "selection_number", 1)
        add(selection, "selection_extension/points_per_item", pool.question.points)
        for number, variant in enumerate(pool.distinct, start=1):
            item = add(group, "item", ident=f"{ident}_{place}_{number}", title=name)
            _fill(item, pool, variant, notes)
            files |= {f"{_FOLDER}/{k}": v for k, v in (variant.files | variant.library).items()}
    shuffle = not any(each.keeps_order for pool in pools for each in pool.variants)
    if not shuffle:
        notes.add(
            None,
            "Canvas shuffles the options of all questions or of none, so its shuffling is off. "
            "Other questions' options are shuffled in the file.",
        )
    points = sum(pool.question.points for pool in pools)
    parts = {
        "imsmanifest.xml": xml_bytes(_manifest(ident, list(files))),
        f"{ident}/assessment_meta.xml": xml_bytes(_settings(ident, title, points, shuffle)),
        f"{ident}/{ident}.xml": xml_bytes(root),
    }
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as package:
        for path, content in (parts | files).items():
            package.writestr(path, content)
    return archive.getvalue()


def _fill(item: Element, pool: Pool, variant: StandAlone, notes: ExportNotes) -> None:
    scheme, task = variant.scheme, variant.for_platform
    asked = None
    if isinstance(scheme, NumberScheme | IntervalScheme):
        asked = asked_of(scheme)
        assert asked, "the pools were drawn without canvas_objection"
    if asked and asked.limit:
        task += f"<p><strong>Enter only the {asked.limit} limit of the interval.</strong></p>"
        notes.add(pool, "Canvas takes one number, so it asks for just one limit of an interval.")
    if asked and asked.is_narrowed:
        notes.add(pool, "A mistake has nearly the same limit, so the margin is less than ours.")
    elif asked and asked.is_coarsened:
        notes.add(
            pool,
            "Canvas rounds answers to four decimals, so it accepts some near misses that we "
            "would not. It accepts no named mistake.",
        )
    if variant.rubric:
        notes.add(
            pool,
            "Canvas has no field for the marker alone, so the rubric is a comment, which "
            "students see with their results.",
        )
    if len(task) > MOST_CHARACTERS:
        raise UserError(
            f"{pool.name} comes to {len(task):,} characters of HTML, and the limit for Canvas is "
            f"{MOST_CHARACTERS:,}. Shorten it, or draw a data frame in place of a long list."
        )
    kind = _TYPES.get(scheme.type, "numerical_question")
    points = pool.question.points
    _fields(item, "itemmetadata/qtimetadata", question_type=kind, points_possible=points)
    presentation, processing = add(item, "presentation"), add(item, "resprocessing")
    _material(presentation, task)
    scale = {"maxvalue": "100", "minvalue": "0", "varname": "SCORE", "vartype": "Decimal"}
    add(processing, "outcomes/decvar", **scale)
    comments = {}
    if general := variant.worked + variant.rubric:
        comments["general_fb"] = general
        add(_condition(processing, comment="general_fb"), "other")
    if asked:
        comments |= _number(presentation, processing, asked)
    elif variant.options:
        comments |= _choice(presentation, processing, variant)
    else:
        add(_box(presentation), "response_label", ident="answer1", rshuffle="No")
        add(_condition(processing), "other")
    for name, html in comments.items():
        _material(add(add(item, "itemfeedback", ident=name), "flow_mat"), html)


def _number(presentation: Element, processing: Element, asked: Asked) -> dict[str, str]:
    add(_box(presentation, fibtype="Decimal"), "response_label", ident="answer1")
    # Canvas gives the points for any number listed here, whatever its score, so no mistake is.
    for low, high in asked.spans:
        either = add(_condition(processing, scores=True), "or")
        add(either, "varequal", _decimal((low + high) / 2), respident=_RESPONSE)
        both = add(either, "and")
        add(both, "vargte", _decimal(low), respident=_RESPONSE)
        add(both, "varlte", _decimal(high), respident=_RESPONSE)
    if not asked.mistakes:
        return {}
    add(_condition(processing, comment="general_incorrect_fb"), "other")
    advice = [f"<b>{value_text(m.value)}</b>: {line_html(m.message)}" for m in asked.mistakes]
    return {"general_incorrect_fb": f"<p>Is your answer near one of these?</p>{list_html(advice)}"}


def _choice(presentation: Element, processing: Element, variant: StandAlone) -> dict[str, str]:
    response = add(presentation, "response_lid", ident=_RESPONSE, rcardinality="Single")
    choices, comments = add(response, "render_choice"), {}
    options = {str(place): option for place, option in enumerate(variant.options, start=1001)}
    for ident, option in options.items():
        text = option.lettered if variant.keeps_order else option.html
        _material(add(choices, "response_label", ident=ident), text)
        if option.why_not is not None:
            comments[f"{ident}_fb"] = option.why_not
            condition = _condition(processing, comment=f"{ident}_fb")
            add(condition, "varequal", ident, respident=_RESPONSE)
    right = next(ident for ident, option in options.items() if option.why_not is None)
    add(_condition(processing, scores=True), "varequal", right, respident=_RESPONSE)
    return comments


def _box(presentation: Element, **attributes: str) -> Element:
    response = add(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
    return add(response, "render_fib", **attributes)


def _condition(processing: Element, *, scores: bool = False, comment: str = "") -> Element:
    """Add a rule that gives the points or shows a comment, and return the place for its test."""
    rule = add(processing, "respcondition", **{"continue": "Yes" if comment else "No"})
    test = add(rule, "conditionvar")
    if scores:
        add(rule, "setvar", 100, action="Set", varname="SCORE")
    if comment:
        add(rule, "displayfeedback", feedbacktype="Response", linkrefid=comment)
    return test


def _material(parent: Element, html: str) -> None:
    linked = with_addresses(html, lambda name: f"%24IMS-CC-FILEBASE%24/{_FOLDER}/{name}")
    add(parent, "material/mattext", f"<div>{linked}</div>", texttype="text/html")


def _fields(parent: Element, path: str, **values: object) -> None:
    holder = add(parent, path)
    for label, value in values.items():
        field = add(holder, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", value)


def _decimal(number: Decimal) -> str:
    """Write a number in full, and with a decimal point, without which Canvas drops it."""
    text = f"{number.normalize():f}"
    return text if "." in text else f"{text}.0"


def _settings(ident: str, title: str, points: float, shuffle: bool) -> Element:
    quiz = Element("quiz", identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    settings = {
        "title": title[:250],
        "shuffle_answers": str(shuffle).lower(),
        "scoring_policy": "keep_highest",
        "quiz_type": "assignment",
        "points_possible": points,
        "show_correct_answers": "true",
        "allowed_attempts": 1,
        "available": "false",
    }
    for name, value in settings.items():
        add(quiz, name, value)
    return quiz


def _manifest(ident: str, files: list[str]) -> Element:
    space = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    manifest = Element("manifest", identifier=f"{ident}_manifest", xmlns=space)
    metadata = add(manifest, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(manifest, "organizations")
    resources = add(manifest, "resources")
    quiz = add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    add(quiz, "file", href=f"{ident}/{ident}.xml")
    add(quiz, "dependency", identifierref=f"{ident}_r0")
    kinds = {
        f"{ident}/assessment_meta.xml": (
            "associatedcontent/imscc_xmlv1p1/learning-application-resource"
        ),
        **dict.fromkeys(files, "webcontent"),
    }
    for place, (path, kind) in enumerate(kinds.items()):
        resource = add(resources, "resource", identifier=f"{ident}_r{place}", type=kind, href=path)
        add(resource, "file", href=path)
    return manifest
