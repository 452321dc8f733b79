import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from svdlab.analysis import analyse
from svdlab.figures.live import matrix_payload
from svdlab.locale import speaking
from svdlab.matrix import unlabelled
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(0.3, (448, 448)) * RNG.integers(1, 9, 448).astype(float)


def unpacked(payload):
    at = 4 + int.from_bytes(payload[:4], "little")
    parts = json.loads(payload[4:at])
    for name, kind, size in parts["arrays"]:
        parts[name], at = np.frombuffer(payload[at : at + size], kind), at + size
    return parts


def analysis_of(values, prep):
    return analyse(shape(unlabelled(values), ShapingOptions()), prep, 10)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("prep", ["none", "standardize"])
def test_the_payload_rebuilds_block_means_and_true_cells(kind, prep):
    view = unpacked(matrix_payload(analysis_of(kind(COUNTS), prep)))
    means, scales = (0, 1) if prep == "none" else (COUNTS.mean(axis=0), COUNTS.std(axis=0, ddof=1))
    U, s, Vt = np.linalg.svd((COUNTS - means) / scales)
    A3 = U[:, :3] * s[:3] @ Vt[:3] * scales + means

    def rebuilt(left, right, offset):
        us, vs = (view[name].reshape(10, 224)[:3] for name in (left, right))
        return (us.T * view["weights"][:3] @ vs + view[offset]) * view["unit"]

    def pooled(values):
        return values.reshape(224, 2, 224, 2).mean(axis=(1, 3))

    assert_allclose(view["original"] * view["unit"], pooled(COUNTS).ravel())
    assert_allclose(view["cells"] * view["unit"], COUNTS[1::2, 1::2].ravel())
    assert_allclose(rebuilt("left", "right", "offset"), pooled(A3), atol=1e-4)
    assert_allclose(rebuilt("cellLeft", "cellRight", "cellOffset"), A3[1::2, 1::2], atol=1e-4)
    shown_Vt = view.get("Vt", view["right"]).reshape(10, 224)
    assert_allclose(abs(shown_Vt), abs(Vt[:10].reshape(10, 224, 2).mean(axis=2)), atol=1e-5)
    assert_allclose(view["sigma"], s[:10])
    assert view["errors"][3] == pytest.approx(np.linalg.norm(COUNTS - A3))


def test_the_payload_is_the_same_in_every_language():
    analysis = analysis_of(COUNTS[:20, :12], "center")
    with speaking("ja"):
        japanese = matrix_payload(analysis)
    assert japanese == matrix_payload(analysis)
