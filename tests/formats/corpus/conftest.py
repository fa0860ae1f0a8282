import random
from collections import defaultdict
from types import SimpleNamespace

import pytest

from wsd_dask.formats.corpus import describe_choices, plan
from wsd_dask.options.reading import ReadingOptions

WORDS = {
    "en": 'the bank river money café naïve don’t R&D plant "quoted" water, line; of and',
    "zh": "我们 银行 发展 中国 人民 的 在 经济 社会 建设 工作 学习 ， 。",
    "zh-Hant": "我們 銀行 發展 中國 人民 的 在 經濟 社會 建設 工作 學習 ， 。",
}


@pytest.fixture(scope="session")
def invent():
    """Seeded documents of three lines, with blanks between the words."""

    def documents(count, language="en"):
        choose, words = random.Random(0).choices, WORDS[language].split()
        return [
            {
                "id": f"d{number}",
                "title": f"Title {number}",
                "date": f"2020-01-{number % 28 + 1:02}",
                "text": "\n".join(" ".join(choose(words, k=12)) for _ in range(3)),
            }
            for number in range(count)
        ]

    return documents


@pytest.fixture(scope="session")
def read():
    """Read sources. Returns each column as a list, ``left_out``, ``said`` and ``keys``."""

    def run(*sources, language="en", block_bytes=1 << 20, workers=1, **options):
        sizes = {"language": language, "block_bytes": block_bytes, "workers": workers}
        planned = plan(list(map(str, sources)), ReadingOptions(**options), **sizes)
        blocks = [(b.order, b.key, b.content()) for shard in planned.shards for b in shard.blocks()]
        result, choices = defaultdict(list), set()
        for _, key, (documents, left_out, chosen) in sorted(blocks):
            result["keys"].append(key)
            result["left_out"] += left_out
            choices |= chosen
            for name, column in (vars(documents) | documents.fields).items():
                if name != "fields":
                    result[name] += (
                        [None] * len(documents) if column is None else column.to_pylist()
                    )
        return SimpleNamespace(**result, plan=planned, said=list(describe_choices(choices)))

    return run


@pytest.fixture
def write(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
