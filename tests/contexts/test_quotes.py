import numpy as np

import wsd_dask as wsd
from tests.corpora import make_documents


def test_quotation_marks_do_not_change_a_use_s_vector(cluster):
    found = wsd.discover([each["text"] for each in make_documents(120)], ["bank"])
    spellings = ["(bank)", "bank", '"bank"', "“bank”", "‘bank’", "«bank»", "「bank」"]
    texts = [f"Loan and mud of {bank} to the harp." for bank in spellings]
    bracketed, plain, *quoted = wsd.tag(found, texts, vectors=True).to_pandas()["vector"]
    assert len(quoted) == 5
    assert np.allclose(quoted, plain, atol=1e-6)
    assert not np.allclose(bracketed, plain, atol=1e-6)
