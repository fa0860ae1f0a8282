"""Sources that change, fail for a while, or lie behind a URL."""

import gzip
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32

import pytest

from benchmarks import writers
from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus import plan
from wsd_dask.formats.output import own_outputs
from wsd_dask.formats.remote import url_beside
from wsd_dask.options.reading import ReadingOptions


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer(self.server.head_status)

    def do_GET(self):
        self.wfile.write(self.answer(self.server.get_status)[: self.server.breaks_at])

    def answer(self, status):
        server = self.server
        whole = body = server.files.get(self.path.partition("?")[0])
        if status or whole is None:
            self.send_error(status or 404)
            return b""
        wanted = server.has_ranges and re.match(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        self.send_response(206 if wanted else 200)
        if wanted:
            body = whole[int(wanted[1]) : int(wanted[2]) + 1]
        if server.tells_size:
            self.send_header("Content-Length", len(body))
        if server.has_versions:
            self.send_header("ETag", crc32(whole))
        self.end_headers()
        return body

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.files = f"http://127.0.0.1:{server.server_port}", {}
        server.has_ranges = server.has_versions = server.tells_size = True
        server.head_status = server.get_status = server.breaks_at = None
        server.handle_error = lambda *arguments: None  # Readers hang up when they have enough.
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def shards_of(source, **options):
    options = ReadingOptions(skip_bad=True, **options)
    return plan([str(source)], options, language="en", block_bytes=3000, workers=2).shards


def read_all(shards):
    return [block.content() for shard in shards for block in shard.blocks()]


@pytest.mark.parametrize("change", ["replace", "append", "truncate", "remove"])
@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_a_file_that_changes_between_two_shards_is_named(change, suffix, write, invent):
    documents, pack = invent(200), gzip.compress if suffix else bytes
    path = write(f"c.jsonl{suffix}", pack(writers.jsonl(documents).encode()))
    os.utime(path, (1, 1))
    first, *rest = shards_of(path)
    read_all([first])
    if change == "replace":
        write("new", pack(writers.jsonl(documents[::-1]).encode())).replace(path)
    elif change == "remove":
        path.unlink()
    else:
        data = path.read_bytes()
        path.write_bytes(data * 2 if change == "append" else data[: len(data) // 2])
    with pytest.raises(WsdError, match=rf"c\.jsonl{suffix} was changed or removed"):
        read_all(rest)


def test_a_file_that_cannot_be_opened_is_skipped_only_for_now(read, write, tmp_path, monkeypatch):
    write("a.txt", "one"), write("b.txt", "two")
    with monkeypatch.context() as patch:
        # The tests may run as root, whom no permissions stop.
        patch.setattr(os, "access", lambda path, mode: not path.endswith("b.txt"))
        refused = read(tmp_path, skip_bad=True)
    assert (refused.texts, len(refused.left_out)) == (["one"], 1)
    allowed = read(tmp_path, skip_bad=True)
    assert allowed.texts == ["one", "two"]
    assert not set(allowed.keys) & set(refused.keys)


@pytest.mark.parametrize("lacks", [None, "has_ranges", "has_versions", "tells_size"])
def test_any_server_gives_the_same_documents(lacks, server, read, invent):
    documents = invent(400)
    data = writers.jsonl(documents).encode()
    server.files = {
        "/c.jsonl": data,
        "/c.jsonl.gz": gzip.compress(data),
        "/c.zip": writers.zipped({"c.jsonl": data}),
        "/c.parquet": writers.parquet(documents, 100),
    }
    if lacks:
        setattr(server, lacks, False)
    for name in server.files:
        found = read(f"{server.url}{name}?token=secret", block_bytes=30_000, workers=2)
        assert found.ids == [document["id"] for document in documents], name
        assert found.source[0] in (name[1:], "c.zip/c.jsonl")


@pytest.mark.parametrize("has_versions", [True, False])
def test_a_changed_download_has_new_keys(has_versions, server, read):
    server.has_versions, server.files["/a.txt"] = has_versions, b"one"
    before = read(f"{server.url}/a.txt")
    assert (read(f"{server.url}/a.txt").keys == before.keys) == has_versions
    server.files["/a.txt"] = b"two"
    after = read(f"{server.url}/a.txt")
    assert (after.texts, after.keys == before.keys) == (["two"], False)


def test_a_download_that_changes_between_two_shards_is_named(server, invent):
    server.files["/c.jsonl"] = writers.jsonl(invent(50)).encode()
    first, *rest = shards_of(f"{server.url}/c.jsonl")
    read_all([first])
    server.files["/c.jsonl"] = writers.jsonl(invent(50)[::-1]).encode()
    with pytest.raises(WsdError, match=r"c\.jsonl was changed"):
        read_all(rest)


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ({"head_status": 403, "get_status": 403}, "answered 403"),
        ({"get_status": 503}, "answered 503"),
        ({"breaks_at": 50, "has_ranges": False}, "cannot be read now"),
        ({"files": {}}, "no such file"),
    ],
)
def test_a_server_in_trouble_is_never_damage(trouble, message, server, read):
    server.files["/c.zip"] = writers.zipped({"a.txt": "one"})
    vars(server).update(trouble)
    with pytest.raises(WsdError, match=rf"c\.zip.*{message}") as refusal:
        read(server.url.replace("//", "//user:secret@") + "/c.zip", skip_bad=True)
    assert "secret" not in str(refusal.value)


def test_chained_urls_keep_their_target(server, read, write):
    server.files["/c.zip"] = writers.zipped({"in/a.txt": "one", "in/b.txt": "two", "c.txt": "no"})
    for target in (write("c.zip", server.files["/c.zip"]), f"{server.url}/c.zip"):
        for inside in ("in", "in/*.txt"):
            found = read(f"zip://{inside}::{target}")
            assert (found.ids, found.texts) == (["a.txt", "b.txt"], ["one", "two"])
        assert read(f"zip://::{target}").texts == ["no", "one", "two"]
    assert read(f"simplecache::{server.url}/c.zip").texts == ["no", "one", "two"]


def test_a_neighbour_keeps_the_host():
    host = "ftp://user:word@127.0.0.1:2121"
    assert url_beside(f"{host}/news/*.txt", "/news/a.txt") == f"{host}/news/a.txt"
    assert url_beside("simplecache::memory://news", "/news/a") == "simplecache::memory://news/a"


@pytest.mark.parametrize("prefix", ["", "file://"])
def test_brackets_in_paths(prefix, read, write, tmp_path):
    write("news [old]/a[1].txt", "one"), write("news [old]/b2.txt", "two")
    for ending, texts in {
        "": ["one", "two"],
        "/*.txt": ["one", "two"],
        "/a[1].txt": ["one"],
        "/a[1].*": ["one"],
        "/b[0-9].txt": ["two"],
    }.items():
        assert read(f"{prefix}{tmp_path}/news [old]{ending}").texts == texts


def test_a_command_does_not_read_its_own_output(read, write, tmp_path):
    write("a.txt", "one")
    before = read(tmp_path)
    with own_outputs(write("tags.key", "bank 1 bank.1")):
        assert read(tmp_path).keys == before.keys
