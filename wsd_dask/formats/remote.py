"""Files behind fsspec URLs."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wsd_dask.errors import WsdError

_PASSWORD = re.compile(r"(://[^/:@]*):[^/]*@")
_PATIENCE_SECONDS = 300


def is_url(location: str | os.PathLike[str]) -> bool:
    return "://" in str(location)


def is_http(filesystem: Any) -> bool:
    return "http" in filesystem.protocol


def without_password(url: str) -> str:
    return _PASSWORD.sub(r"\1@", url) if "@" in url else url


def filesystem_of(url: str) -> tuple[Any, str]:
    """The fsspec file system that serves a URL, and the path within it."""
    import fsspec

    try:
        return fsspec.url_to_fs(url)
    except (ImportError, ValueError) as error:
        raise WsdError(f"Cannot open {without_password(url)}: {error}") from None


def url_beside(url: str, path: str) -> str:
    """The URL of another path in the file system of ``url``, with the same host and chain."""
    from fsspec import get_filesystem_class

    links = url.split("::")
    if not is_url(links[-1]):
        links[-1] = os.path.abspath(os.path.expanduser(links[-1]))
    # Links that only name a cache, as in simplecache::s3://, leave the path to the next one.
    at = next(at for at, link in enumerate(links) if is_url(link))
    protocol = links[at].partition("://")[0]
    own_path = get_filesystem_class(protocol)._strip_protocol(links[at]).strip("/")
    start = links[at].rfind(own_path)
    if start < 0:
        links[at] = f"{protocol}://{path}"
    else:
        links[at] = links[at][:start] + path.lstrip("/")
    return "::".join(links)


@contextmanager
def reaching(url: str) -> Iterator[None]:
    """Report the errors of any file system's client, which say nothing about the file's content."""
    try:
        yield
    except WsdError:
        raise
    except Exception as error:
        # fsspec calls any refusal of an HTTP server "not found", with the refusal as its cause.
        cause = error.__cause__ or error
        status = getattr(cause, "status", None)
        if isinstance(error, FileNotFoundError) and (status == 404 or not _is_from_http(cause)):
            raise FileNotFoundError(url) from None
        why = f"the server answered {status}" if status else str(cause) or type(cause).__name__
        raise WsdError(
            f"{without_password(url)} cannot be read now ({without_password(why)}). "
            "Check the address and your access to it, and run the command again."
        ) from None


class RemoteFile(io.RawIOBase):
    """Every read is filled. From a server that has no ranges, it is a stream with no seeking."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.file: Any = None
        with reaching(url):
            filesystem, path = filesystem_of(url)
            self.filesystem = filesystem  # That of a zip closes its files when it is dropped.
            self.has_ranges = not is_http(filesystem) or _serves_ranges(filesystem, path)
            self.file = filesystem.open(path) if self.has_ranges else _download(filesystem, path)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self.has_ranges

    def seek(self, offset: int, whence: int = 0) -> int:
        return self.file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        filled = 0
        with reaching(self.url):
            while filled < len(buffer) and (data := self.file.read(len(buffer) - filled)):
                buffer[filled : filled + len(data)] = data
                filled += len(data)
        return filled

    def close(self) -> None:
        if self.file is not None:
            self.file.close()
        super().close()


def _is_from_http(error: BaseException) -> bool:
    return type(error).__module__.startswith("aiohttp")


def _serves_ranges(filesystem: Any, url: str) -> bool:
    """Servers seldom say so, and fsspec only finds out past the first block."""
    with filesystem.open(url, cache_type="none") as file:
        try:
            file.seek(1)
            file.read(1)
        except ValueError:
            return False
    return True


def _download(filesystem: Any, url: str) -> Any:
    from aiohttp import ClientTimeout

    # By default the whole download would have five minutes.
    timeout = ClientTimeout(sock_connect=_PATIENCE_SECONDS, sock_read=_PATIENCE_SECONDS)
    options = {"timeout": timeout, **filesystem.client_kwargs}
    return type(filesystem)(client_kwargs=options).open(url, block_size=0)
