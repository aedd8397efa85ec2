"""Figures computed by evidencelib 1.3.0 and torchbelief 0.3.0, to nine decimals.

The two agree wherever both have the method, but for `yager`, `dubois_prade` and `pcr5`: torchbelief
applies those pair by pair. Those figures are evidencelib's, which takes all sources at once.
"""

import numpy as np
import pytest

import evlang

SOURCES = np.array(
    [
        [0, 0.5, 0, 0.2, 0.1, 0, 0, 0.2],
        [0, 0.1, 0.6, 0, 0, 0, 0.2, 0.1],
        [0, 0.3, 0, 0, 0.25, 0.15, 0, 0.3],
    ]
)
FIGURES = {
    "combine s using dempster": (
        "0 0.43956044 0.307692308 0.021978022 0.153846154 0.010989011 0.043956044 0.021978022"
    ),
    "combine s using smets": "0.727 0.12 0.084 0.006 0.042 0.003 0.012 0.006",
    "combine s using disjunctive": "0 0.015 0 0.132 0 0.027 0.02 0.806",
    "combine s using yager": "0 0.12 0.084 0.006 0.042 0.003 0.012 0.733",
    "combine s using dubois_prade": "0 0.12 0.084 0.132 0.042 0.0225 0.027 0.5725",
    "combine s using pcr5": (
        "0 0.320856615 0.388152987 0.03437289 0.112206111 0.020598725 0.058051311 0.065761361"
    ),
    "combine s using pcr6": (
        "0 0.372431488 0.3497981 0.03437289 0.110128983 0.020598725 0.046908454 0.065761361"
    ),
    "combine s using cautious": (
        "0 0.161904762 0.533333333 0.038095238 0.133333333 0.019047619 0.076190476 0.038095238"
    ),
    "combine s using murphy": (
        "0 0.492661094 0.288553939 0.025976875 0.129807587 0.018067531 0.025976875 0.018956098"
    ),
    "combine s using mean": "0 0.3 0.2 0.066666667 0.116666667 0.05 0.066666667 0.2",
    "combine open using bold": (
        "0.003752345 0.016885553 0.020262664 0.134409006 0.008442777 "
        "0.037992495 0.067542214 0.710712946"
    ),
    "modify discount m with rate = 0.3": "0 0.35 0 0.14 0.07 0 0 0.44",
    "modify contextual m with reliability = {a: 0.6, b: 0.9}": (
        "0 0.45 0 0.25 0.054 0.036 0.006 0.204"
    ),
    "condition(m, {a, b})": "0 0.555555556 0 0.444444444 0 0 0 0",
    "pignistic(m)": "0.666666667 0.166666667 0.166666667",
    "dsmp(m)": "0.865770748 0.000730081 0.133499171",
    "distance(m, s[2])": "0.56862407",
    "entropy(m)": "2.639427532",
    'entropy(m, kind = "nonspecificity")': "0.5169925",
    'entropy(m, kind = "pignistic")': "1.251629167",
    'entropy(m, kind = "jirousek_shenoy")': "1.936729218",
}


@pytest.mark.parametrize("expression", FIGURES)
def test_the_figures_of_other_tools(ev, expression):
    frame = evlang.Frame(["a", "b", "c"])
    ev["s"], ev["m"] = frame.sources(SOURCES), frame.mass(SOURCES[0])
    ev["open"] = frame.sources(0.9 * SOURCES + 0.1 * np.eye(8)[0])
    value = ev.eval(expression)
    if isinstance(value, evlang.Mass):
        value = value.to_numpy()
    found = list(value.values()) if isinstance(value, dict) else np.ravel(value)
    assert found == pytest.approx(list(map(float, FIGURES[expression].split())), abs=1e-9)
