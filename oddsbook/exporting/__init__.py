"""`oddsbook export` for Moodle, Canvas and paper.

::

    sets -> variants -> stand-alone questions -> pools -> Moodle XML | Canvas QTI | exam and key

A platform draws from each question's pool separately, so no question may lean on another.
"""
