"""The note under a table, which lets it be read without the text."""

from collections.abc import Iterator, Mapping

from helpers.publishing.entries import FitEntries


def table_notes(readers: Mapping[str, FitEntries]) -> list[str]:
    """Say what the numbers are, what was modelled, and how the intervals were made."""
    first = next(iter(readers.values()))
    how = "" if first.measure.averaged is None else " by the delta method"
    notes = [f"{first.measure.note}, with {first.level * 100:g}% confidence intervals{how}."]
    for describe in (_outcome, _reading, _adjustment, _method):
        said = {name: " ".join(describe(reader)) for name, reader in readers.items()}
        for text in filter(None, dict.fromkeys(said.values())):
            names = [f"“{name}”" for name in said if said[name] == text]
            notes.append(text if len(names) == len(said) else f"{', '.join(names)}: {text}")
    samples = [reader.fit.design.data.index for reader in readers.values()]
    if not all(samples[0].equals(sample) for sample in samples):
        notes.append("The models use different rows, so their fit cannot be compared.")
    return notes


def _outcome(reader: FitEntries) -> Iterator[str]:
    design, levels = reader.fit.design, [reader.outcome(level) for level in reader.fit.levels]
    subject = f"Outcome: {reader.naming.factor(design.response)}"
    if design.trials is not None:
        yield f"{subject}, out of {reader.naming.variable(design.sampling.roles.trials)}."
    elif len(levels) == 2:
        yield f"{subject} ({levels[1]} against {levels[0]})."
    else:
        yield f"{subject} ({(' < ' if reader.facts.ordered else ', ').join(levels)})."


def _reading(reader: FitEntries) -> Iterator[str]:
    measure, design = reader.measure, reader.fit.design
    if measure.averaged is not None:
        numbers = design.predictors[reader.variables].select_dtypes("number")
        if (
            not numbers.drop(columns=list(reader.values), errors="ignore")
            .isin([0, 1])
            .all(axis=None)
        ):
            yield "A quantity's row is the average rate per unit."
        return
    if reader.facts.ordered:
        sign = "A ratio above 1" if measure.is_ratio else "A positive coefficient"
        yield f"{sign} favours higher levels."
        link = reader.fit.interval_link.name
        divided = "(threshold − xb) / scale" if design.scale else "threshold − xb"
        yield f"The thresholds are those of {link} P(at or below a level) = {divided}."
    if note := product_note(reader):
        yield note


def product_note(reader: FitEntries) -> str:
    """Say how to read the coefficients of a product and its parts, if any are shown."""
    terms = reader.fit.design.location.terms.positions()
    shown = [term for term in terms if term.variables & set(reader.variables)]
    if reader.measure.averaged is not None or all(len(term.factors) < 2 for term in shown):
        return ""
    change = "is a ratio of odds ratios" if reader.measure.is_ratio else "is a difference of slopes"
    return (
        "Where a product stands beside its parts, a part's row holds when the other part is "
        f"zero or at its reference level, and the product's row {change}."
    )


def _adjustment(reader: FitEntries) -> Iterator[str]:
    design = reader.fit.design
    modelled = {v for block in design.blocks for f in block.terms.factors for v in f.variables}
    hidden = [v for v in design.predictors if v in modelled and v not in reader.variables]
    if hidden:
        yield f"Also adjusted for {'; '.join(map(reader.naming.variable, hidden))}."
    if design.offset:
        yield f"Includes {', '.join(design.offset.terms.names)}."


def _method(reader: FitEntries) -> Iterator[str]:
    yield f"{reader.facts.model}. {reader.facts.intervals}"
