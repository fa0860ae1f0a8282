import gzip
import os
import pickle

import fsspec
import pytest

from benchmarks import writers
from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus import cutting, lines, plan, unpacking, with_line_numbers
from wsd_dask.options.reading import ReadingOptions


def test_strays_outputs_and_repeats_are_not_read(read, write, tmp_path):
    first = write("a.txt", "one")
    write("deep/b", "two")
    for name in (".DS_Store", "photo.JPG", "README.md", "store/zarr.json", "store/c/0.txt"):
        write(name, "no")
    write("blob", bytes(range(256)))
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    found = read(tmp_path, first, tmp_path / "**" / "*.txt")
    assert (found.ids, found.texts) == (["a.txt", "deep/b"], ["one", "two"])
    assert [*map(os.path.basename, found.plan.ignored)] == [".DS_Store", "README.md", "photo.JPG"]
    assert found.left_out == [f"{tmp_path}/blob: it is not a corpus file."]


def test_files_of_the_same_name_get_different_ids(read, write):
    assert len(set(read(write("a/1.txt", "one"), write("b/1.txt", "two")).ids)) == 2


def test_a_source_with_no_corpus(read, write, tmp_path):
    for source in (tmp_path / "absent", tmp_path / "*.txt", tmp_path, "memory://absent"):
        with pytest.raises(WsdError, match="Check the path"):
            read(source)
    with pytest.raises(WsdError, match=r"only files such as .*a\.png"):
        read(write("a.png", "PNG"))


def test_urls(read, invent):
    documents, memory = invent(50), fsspec.filesystem("memory")
    memory.pipe("/layouts/a.jsonl", writers.jsonl(documents[:20]).encode())
    memory.pipe("/layouts/b.zip", writers.zipped({"b.jsonl": writers.jsonl(documents[20:])}))
    memory.pipe({"/layouts/out/zarr.json": b"{}", "/layouts/out/c.txt": b"no"})
    for source in ("memory://layouts", "memory://layouts/**"):
        assert read(source, block_bytes=2000).ids == [document["id"] for document in documents]
    memory.rm("/layouts", recursive=True)


def test_new_files_leave_most_keys_alone(read, write, tmp_path):
    for number in range(600):
        write(f"{number // 100}/{number}.txt", "word " * 20)
    before = read(tmp_path, block_bytes=6000)
    for number in range(30):
        write(f"0/0-{number}.txt", "word " * 20)
    after = read(tmp_path, block_bytes=6000)
    assert len(after.ids) == 630
    assert len(set(before.keys) & set(after.keys)) > 0.8 * len(before.keys) > 10
    assert max(len(pickle.dumps(shard)) for shard in after.plan.shards) < 10_000


def test_keys_follow_the_file_and_the_settings(read, write):
    path = write("a.txt", "one")
    keys = read(path).keys
    assert keys == read(path).keys != read(path, split="line").keys
    os.utime(path, (1, 1))
    assert read(path).keys != keys


def test_one_stream_is_shared_among_lanes_in_bounded_blocks(read, write, invent):
    path = write("c.jsonl.gz", gzip.compress(writers.jsonl(invent(500)).encode()))
    shards = read(path, block_bytes=5000, workers=3).plan.shards
    sizes = [[block.content()[0].texts.nbytes for block in shard.blocks()] for shard in shards]
    assert len(sizes) == 3
    assert min(map(len, sizes)) > 5
    assert max(map(max, sizes)) < 6000


@pytest.mark.parametrize("suffix", [*writers.COMPRESSORS, "zip", "tar"])
def test_a_file_that_is_cut_short_never_passes_as_whole(suffix, read, write, invent):
    data = writers.lines(invent(50)).encode()
    archive = {"zip": writers.zipped, "tar": writers.tarred}.get(suffix)
    packed = archive({"a": b"one", "b": data}) if archive else writers.COMPRESSORS[suffix](data)
    good = write("good.txt", "fine")
    for end in (1024, 1100, 3000) if suffix == "tar" else (20, len(packed) // 2, len(packed) - 2):
        path = write(f"c.txt.{suffix}", packed[:end])
        with pytest.raises(WsdError, match=f"c.txt.{suffix}.*cut short"):
            read(path)
        found = read(path, good, skip_bad=True)
        assert found.left_out
        assert found.texts[-1] == "fine"


@pytest.mark.parametrize("suffix", writers.COMPRESSORS)
def test_every_stream_of_a_compressed_file_is_read_or_named(suffix, read, write):
    first, second = (writers.COMPRESSORS[suffix](word * 500) for word in (b"one ", b"two "))
    for padding in (b"", bytes(8)):
        path = write(f"c.{suffix}", first + padding + second + padding)
        assert read(path).texts == ["one " * 500 + "two " * 500]
    for damaged in (b"?" + second[1:], second[:-9] + b"?" + second[-8:-1]):
        with pytest.raises(WsdError, match=f"c.{suffix}.*damaged"):
            read(write(f"c.{suffix}", first + damaged))


def test_zstd_with_a_window_of_2_gb(read, write):
    header, last_raw_block = b"\x28\xb5\x2f\xfd\x00\xa8", b"\x21\0\0"
    assert read(write("c.zst", header + last_raw_block + b"bank")).texts == ["bank"]


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_lines_are_counted_once_for_all_ranges(start, write, invent, monkeypatch):
    text = start + writers.lines(invent(200))
    paths = [
        write("a.txt", text),
        write("b.jsonl", writers.jsonl(invent(50))),
        write("c.txt", text),
    ]
    options, counted = ReadingOptions(split="line"), []
    count = lines._count_step.__wrapped__
    monkeypatch.setattr(lines, "_count_step", lambda *step: counted.append(step) or count(*step))
    shards = plan(paths, options, language="en", block_bytes=4000, workers=2).shards
    blocks = [block for shard in with_line_numbers(shards, map) for block in shard.blocks()]
    ids = [id for block in blocks for id in block.content().documents.ids.to_pylist()]
    assert ids[:200] + ids[250:] == [f"{n}.txt:{line}" for n in "ac" for line in range(1, 201)]
    assert {file.name for file, _, _ in counted} == {"a.txt", "c.txt"}
    assert sum(size for _, _, size in counted) < 1.2 * 2 * len(text.encode())


def test_members_of_an_archive(read, write):
    members = {
        "a.txt.gz": gzip.compress(b"one"),
        "__MACOSX/._a": b"x",
        "in.zip": writers.zipped({"b": "c"}),
    }
    found = read(write("c.tar", writers.tarred(members)), skip_bad=True)
    assert (found.ids, found.texts) == (["c.tar/a.txt.gz"], ["one"])
    assert "not a corpus file" in found.left_out[0]
    assert "Unpack it" in found.left_out[1]


def test_a_damaged_byte_costs_only_its_record(read, write):
    path = write("c.txt", "café one\nna\xefve two\n".encode() + b"bad \xff\nlast\n")
    with pytest.raises(WsdError, match=r"c\.txt, line 3: byte 0xFF is not valid utf-8"):
        read(path, split="line")
    assert read(path, split="line", skip_bad=True).ids == ["c.txt:1", "c.txt:2", "c.txt:4"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("before", [0, 3, 900])
@pytest.mark.parametrize("block_bytes", [40_000, 150_000])
def test_the_limit_on_a_document_is_exact(pack, before, block_bytes, read, write, monkeypatch):
    monkeypatch.setattr(cutting, "MAX_TEXT_BYTES", 200_000)

    def lengths(size, after):
        data = (b"a" * 99 + b"\n") * before + b"b" * (size - 1) + b"\n" + b"c\n" * after
        found = read(write("c.txt", pack(data)), block_bytes=block_bytes, split="line")
        return list(map(len, found.texts))

    for after in (0, 2000):
        assert lengths(200_000, after) == [99] * before + [199_999] + [1] * after
        with pytest.raises(WsdError, match="over the limit"):
            lengths(200_001, after)


def test_limits(read, write, monkeypatch):
    for module in (cutting, unpacking):
        monkeypatch.setattr(module, "MAX_TEXT_BYTES", 200_000)
    data = b"word\n" * 100_000
    with pytest.raises(WsdError, match=r"over the limit.*--split line"):
        read(write("c.txt", data), block_bytes=50_000)
    with pytest.raises(WsdError, match="unpacks to over 200 times"):
        read(write("c.txt.gz", gzip.compress(data)), block_bytes=50_000, split="line")
