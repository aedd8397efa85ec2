"""The statements' entries in the reference, and the values that all its examples draw on."""

from typing import NamedTuple

SAMPLES = """\
frame Battery = {full, flat}
frame Starts = {yes, no}
frame F = {a, b, c}
mass m = {a: 0.5, {a, b}: 0.2, c: 0.1, *: rest}
sources sensors = {
  | source | a   | b   | {a, b} | *   |
  | radar  | 0.7 |     | 0.2    | 0.1 |
  | camera | 0.1 | 0.6 |        | 0.3 |
}
sources batch case id = {
  | id | source | a   | b   | *   |
  | 1  | radar  | 0.8 |     | 0.2 |
  | 1  | camera | 0.5 | 0.2 | 0.3 |
  | 2  | radar  | 0.1 | 0.6 | 0.3 |
  | 2  | camera |     | 0.7 | 0.3 |
}
table offers key name cost {price} = {
  | name  | price | quality |
  | Alder | 120   | 9       |
  | Birch | 80    | 7       |
  | Cedar | 95    | 4       |
}
table flu key id decision flu = {
  | id | fever | cough | ache | flu |
  | 1  | high  | dry   | yes  | yes |
  | 2  | high  | none  | yes  | yes |
  | 3  | mild  | dry   | yes  | yes |
  | 4  | mild  | none  | no   | no  |
  | 5  | none  | dry   | no   | no  |
  | 6  | none  | none  | no   | no  |
}
table faults key id decision fault = {
  | id | volts      | fault |
  | 1  | [4.2, 4.6] | none  |
  | 2  | [4.3, *]   | none  |
  | 3  | [4.4, 4.7] | none  |
  | 4  | [2.1, 2.9] | short |
}
table birds decision kind = {
  | wing | kind  |
  | 11   | finch |
  | 13   | finch |
  | 16   | lark  |
  | 20   | lark  |
}
matter Water = {
  | feature | good   | fair | poor |
  | ammonia | <= 0.5 | <= 1 | <= 2 |
  | oxygen  | >= 6   | >= 5 | >= 2 |
}
table river key month = {
  | month | ammonia | oxygen |
  | Jan   | 0.2     | 9.5    |
  | Jul   | 1.4     | 5.5    |
}
fuzzy rain in [0, 100] = {light, heavy}
fuzzy risk in [0, 10] = {low: triangle(0, 0, 6), high: triangle(4, 10, 10)}
rules Risk = {
  if rain is light then risk is low
  if rain is heavy then risk is {high: 0.8, *: rest}
}
rules Plain = {
  if rain is light then risk is low
  if rain is heavy then risk is high
}
fuzzy flow in [-10, 0] = {low: -10, steady: 0}
fuzzy leak in [0, 8] = {none: 0, big: 8}
rules Leak = {
  if flow is low then leak is {big: 0.9, *: rest}
  if flow is steady then leak is none with weight = 0.8
}
assessment Bike = {
  | attribute | parent | weight | poor | fair | good |
  | utility   |        |        | 0    | 0.6  | 1    |
  | price     |        | 2      | 900  | 600  | 300  |
  | comfort   |        | 3      |      |      |      |
}
table bikes key name = {
  | name | price | comfort              |
  | Ace  | 700   | good                 |
  | Bolt | 350   | fair: 0.5, good: 0.3 |
}
network Car = {
  Battery is flat with belief = [0.05, 0.2]
  if Battery is flat then Starts is no
  if Battery is full then Starts is yes with belief = [0.8, 0.9]
}
"""


class Topic(NamedTuple):
    usage: str
    summary: str
    example: str


STATEMENTS = {
    "frame": Topic(
        "frame NAME, … = {a, b, c}",
        "Mutually exclusive hypotheses. Later masses belong to the frame declared last.",
        'frame Weather = {rain, sun, "light rain"}\nWeather',
    ),
    "mass": Topic(
        "mass NAME [on FRAME] [normalized] = {SET: MASS, …}",
        "A mass function. `*` is the whole frame, and `rest` is what the other masses leave. The "
        "masses must sum to 1 unless `normalized`. Without a name, `mass {…}` is an expression.",
        "mass votes normalized = {a: 3, {b, c}: 1}\nvotes",
    ),
    "sources": Topic(
        "sources NAME [on FRAME] [case COLUMNS] [normalized | incomplete] = TABLE",
        "Mass functions, one a row, under headers that spell sets. `case` groups the rows into "
        "independent cases, and `case row` makes each row one. "
        "`incomplete` gives `*` what a row leaves. A list or a record of masses will do for the "
        "table.",
        "sources pair = {first: m, second: mass {c: 1}}\npair",
    ),
    "table": Topic(
        "table NAME [key COLUMN] [decision COLUMN] [cost {COLUMNS}] [benefit {COLUMNS}] = TABLE",
        "A table with roles. The key names the rows, the decision is what the other columns should "
        "explain, and for a cost less is better. With `benefit`, the criteria are exactly the "
        "benefits and the costs.",
        "table squares key x = [{x: x, square: x ^ 2} for x in [2, 3]]\nsquares[3].square",
    ),
    "matter": Topic(
        "matter NAME = TABLE",
        "A grading model: a row for each feature and a column for each grade, best first. A row "
        "holds intervals or limits. The columns `joint` and `weight` are optional.",
        "matter Noise = {\n  | feature | quiet | loud |\n  | level   | 45    | 70   |\n}\n"
        "infer Noise from {level: 52} using worst",
    ),
    "fuzzy": Topic(
        "fuzzy NAME in [LOW, HIGH] = {TERM: SHAPE, …}",
        "A fuzzy variable. With names alone, its terms are evenly spaced Gaussians; "
        "bare numbers are referential values. It is also a "
        "frame, of its terms. Quote its name to match any column.",
        "fuzzy speed in [0, 10] = {slow: sigmoid(4, -2), fast: gauss(10, 3)}\nspeed",
    ),
    "rules": Topic(
        "rules NAME = { if X is TERM and Y is not TERM then Z is CONCLUSION [with weight = W] … }",
        "Rules with one output. Conditions join with `and`, `or`, `not` and brackets. A conclusion "
        "is a term, `not` a term, or a mass on terms. `rules NAME on OUTPUT = TABLE` reads them "
        "from a table. A variable is fuzzy, or a frame if its values are classes.",
        "rules Wet = { if rain is not light then risk is {high: 0.9, low: 0.1} }\n"
        "infer Wet from {rain: 80}",
    ),
    "assessment": Topic(
        "assessment NAME = TABLE",
        "Attributes in a tree: a row for each, with `parent` and `weight`, "
        "a column for each grade, "
        "and a row `utility`. An attribute with numbers under the grades is measured; "
        "any other leaf is judged.",
        "assessment Room = {\n  | attribute | weight | bad | good |\n"
        "  | utility   |        | 0   | 1    |\n"
        "  | size      | 1      | 8   | 20   |\n}\ninfer Room from {size: 17}",
    ),
    "network": Topic(
        "network NAME = { PROPOSITION [with belief = P] … }",
        "Evidence on several frames, one independent piece a line: a proposition, `X is {a: 0.3, "
        "*: rest}`, or either of them after `if PROPOSITION then`.",
        "frame X, Y = {0, 1, 2}\nnetwork Sum = "
        "{\n  X + Y == 2 with belief = 0.9\n  X is not 0\n}\nmarginal(Sum, Y)",
    ),
    "def": Topic(
        "def NAME(PARAMETER [= DEFAULT], …) = EXPRESSION",
        "A function. It sees names as they stood where it was defined, so it cannot call itself.",
        "def soft(s) = s |> modify base |> combine\nbest(soft(batch))",
    ),
    "explain": Topic(
        "explain EXPRESSION",
        "Prints each operator's working, then the value; for a name, that of its definition. Of "
        "many cases or rows it shows the first, or that of `case(x, KEY)` or `x[KEY]`.",
        "explain weight entropy offers",
    ),
    "assert": Topic(
        "assert EXPRESSION [within TOLERANCE]",
        "Stops, showing both sides, unless the expression is true: in a list every item, of cases "
        "every case. `within` is how far apart `==` lets numbers be.",
        'assert (combine sensors).a == 0.53 within 0.01\n"it holds"',
    ),
    "use": Topic(
        'use "FILE.ev"',
        "Runs another script's definitions, so that its names can be used here. It prints nothing.",
        'save(Risk, "kept.ev")\nuse "kept.ev"\ninfer kept from {rain: 70}',
    ),
}
