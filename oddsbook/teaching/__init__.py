"""The instructor's commands: from a roster to a class's notebook, and from its copies to marks.

::

    sets + roster -> handout -> a variant of each set -> notebooks and key     (assign.py)
    zips + sheets -> ledger -> senders -> results -> gradebook, pages, upload/  (grade.py)

Grading reads the key and never the set, so a set may change while a class is at work on it.
"""
