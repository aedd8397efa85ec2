"""The evidential reasoning rule (Yang and Xu 2013). Assessments and rule bases use it too."""

import numpy as np

from evlang.base.arrays import Array, ratio
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.conjunction import conjoin
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.storage import Masses


def reasoned(block: Block, weights: Array, reliability: Array) -> Masses:
    """One row for each case, from a weight and a reliability for each source. A case in which
    nothing is said, or in total conflict, has no mass.

    What a source withholds is neutral, as the frame is, so the two are combined as one. Of the
    mass that ends on the frame, the part in which every source withheld is then taken out.
    """
    scale, whole = 1 + weights - reliability, 2**block.masses.size - 1
    spoken, withheld = ratio(weights, scale), ratio(1 - reliability, scale, 1.0)
    joint = conjoin(block._replace(masses=block.masses.scaled_plus(spoken, withheld))).masses
    ignorant = (spoken * block.masses.of(whole)).reshape(block.width, -1)
    # 1 − Π withheld / (withheld + ignorant), without the subtraction.
    with np.errstate(divide="ignore", over="ignore"):
        odds = ratio(ignorant, withheld.reshape(ignorant.shape), np.inf)
    kept = -np.expm1(-np.log1p(odds).sum(axis=0))
    on_frame = bits.cardinality(joint.sets) == joint.size
    return joint.with_values(joint.values * np.where(on_frame, joint.spread(kept), 1)).normalized()
