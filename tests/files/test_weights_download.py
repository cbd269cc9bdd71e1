"""get_weights_path_from_url, against a server that the test runs on this machine."""

import hashlib
import http.server
import threading
from pathlib import Path

import pytest

from paddle_lite_mini.utils import download

CONTENT = b"weights" * 1000
MD5 = hashlib.md5(CONTENT).hexdigest()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(CONTENT[:10] if "cut" in self.path else CONTENT)


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "WEIGHTS_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = 0, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_file_is_fetched_once_unless_it_is_damaged(server):
    url = f"{server.url}/net.pdparams"
    path = Path(download.get_weights_path_from_url(url, MD5))
    download.get_weights_path_from_url(url, MD5)
    assert (path.name, path.read_bytes(), server.requests) == ("net.pdparams", CONTENT, 1)
    path.write_bytes(b"damaged")
    download.get_weights_path_from_url(url, MD5)
    assert path.read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("name", "md5", "message"), [("net", "0" * 32, "MD5"), ("cut", None, "ended")]
)
def test_a_bad_download_leaves_nothing(server, tmp_path, name, md5, message):
    with pytest.raises(OSError, match=message):
        download.get_weights_path_from_url(f"{server.url}/{name}", md5)
    assert list(tmp_path.iterdir()) == []


def test_a_path_is_no_url(tmp_path):
    with pytest.raises(ValueError, match="no http or https URL"):
        download.get_weights_path_from_url(str(tmp_path / "net.pdparams"))
