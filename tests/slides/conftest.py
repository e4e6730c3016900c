"""A small chapter whose results are known, for decks written in the tests."""

import pytest

from oddsbook.running.cache import RunCache
from oddsbook.slides.deck import read_deck
from oddsbook.slides.layout import write_deck

CHAPTER = """\
# Sample

## First

```{code-cell}
import matplotlib.pyplot as plt
import pandas as pd

p, label = 0.25, "<b>*a* & $b$</b>"
print("one\\ntwo <i>\\nthree")
```

Here {eval}`f"{p:.2f}"` is {eval}`f"{p:.0%}"` of {eval}`f"{-12345:,}"`, called {eval}`label`.

```{code-cell}
---
mystnb:
  image: {alt: 'A line that rises from "left" to right.'}
  figure: {name: fig-line, caption: It rises.}
---
plt.plot([0, 1])
plt.show()
```

## Second

```{code-cell}
p = 0.75
terms = pd.DataFrame({"term": ["age", "dose"], "estimate": [-0.5, 1.5], "se": [0.1, 0.2]})
terms
```

Now it is {eval}`f"{p:.2f}"`.

```{code-cell}
people = pd.DataFrame({"arm": list("aaab"), "sex": list("ffmm"), "died": [0, 1, 1, 1]})
pd.crosstab([people["arm"], people["sex"]], people["died"])
```

```{code-cell}
cuts = pd.DataFrame({"above": [0.6, 0.3]}, index=[25, 30])
cuts
```

```{exercise-start} Private
:label: ex-private
```
What is it?
```{exercise-end}
```

```{solution-start} ex-private
```
It is {eval}`f"{6 * 7}"`.
```{solution-end}
```
"""


@pytest.fixture(scope="session")
def sample_runs(make_book):
    book = make_book({"04-sample": CHAPTER})
    return RunCache(book, book.root / "_build")


@pytest.fixture
def write(sample_runs, tmp_path):
    """Turn the text of some slides into a page. Their first line is line 3 of the deck."""

    def write(slides):
        source = tmp_path / "04-mine.md"
        source.write_text(f"# Mine\n\n{slides}", encoding="utf-8")
        return write_deck(read_deck(source), sample_runs, tmp_path)

    return write
