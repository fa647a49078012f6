"""The weights by which edits are ranked. They order the tries, and never decide whether one is right.

The weights were set by judgement, and then adjusted until `python -m benchmarks.fairness mended` found the
slips that it makes within the budget. They are rough, so they come in steps of about two.
"""

# How likely one edit is, against the usual edit of its kind.
ALMOST_SURE = 32
VERY_LIKELY = 8
LIKELY = 4
QUITE_LIKELY = 2
USUAL = 1
LESS_LIKELY = 0.5
UNLIKELY = 0.25
RARE = 0.1
VERY_RARE = 0.03

# How much likelier an edit is for what the runs showed.
ON_THE_CRASH_LINE = 20
NEAR_THE_CRASH = 5  # on a line close by that shares a name with it
IN_THE_CRASHING_FUNCTION = 2
BEHIND_THE_OUTPUT = 50  # on a line that wrote a wrong answer, or set its value
BESIDE_THAT_LINE = 5
FITS_THE_ERROR = 5
SEEN_IN_THE_OUTPUT = 200  # for a newline or a space, once a line is seen to differ in nothing else
USUAL_PHRASE = 4  # at most, if it turns a phrase that stands only here into one that is used elsewhere
RUNS_WHEN_RIGHT = 0.15  # is added to the share of the passing runs that a line is in, before dividing by it

# How promising an edit is as the first of two.
WORSE_CASE = 1.5  # how many improved cases one that got worse cancels
PRIOR_WEIGHT = 0.3  # the power to which its odds count, beside its improvement
