"""The installer, against wheels and a proxy that are made here."""

import base64
import importlib.metadata
import os
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from packaging.requirements import Requirement
from pavetrace import libraries
from qgis.core import QgsNetworkAccessManager, QgsProcessingException, QgsSettings

WHEEL = "small_part-1.10-py3-none-any.whl"
# Nothing listens there, so only a proxy can answer for it.
INDEX = "http://127.0.0.1:1/simple"


def write_wheel(folder, code=""):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / WHEEL, "w") as wheel:
        about = "small_part-1.10.dist-info"
        wheel.writestr("small_part.py", code)
        wheel.writestr(
            f"{about}/METADATA", "Metadata-Version: 2.1\nName: small-part\nVersion: 1.10"
        )
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{about}/RECORD", "")
    return folder


@pytest.fixture
def profile(tmp_path, monkeypatch):
    """A QGIS that lacks one small library, with pip's own settings cleared."""
    needs = [Requirement("numpy>=1.24"), Requirement("small-part>=1.9,<2")]
    monkeypatch.setattr(libraries, "_requirements", lambda: needs)
    monkeypatch.setattr(libraries, "folder_in", lambda _: tmp_path / "profile")
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name in [n for n in os.environ if n.startswith("PIP_") or n.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    settings = {"CONFIG_FILE": os.devnull, "INDEX_URL": INDEX, "RETRIES": "1", "NO_CACHE_DIR": "1"}
    for name, value in settings.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    return tmp_path / "profile"


@pytest.fixture
def proxy(tmp_path, qgis_app):
    """Set as QGIS's. Gives the logins that it was sent."""
    wheel, logins = (write_wheel(tmp_path / "served") / WHEEL).read_bytes(), []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            logins.append(base64.b64decode(self.headers["Proxy-Authorization"].split()[1]))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(wheel if WHEEL in self.path else f'<a href="/{WHEEL}">a</a>'.encode())

    with HTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        values = {"Enabled": True, "Type": "HttpProxy", "Host": "127.0.0.1", "User": "town\\ana"}
        for name, value in (values | {"Port": server.server_port, "Password": "p@ss/1"}).items():
            QgsSettings().setValue(f"proxy/proxy{name}", value)
        QgsNetworkAccessManager.instance().setupDefaultProxyAndCache()
        yield logins
        server.shutdown()
    QgsSettings().remove("proxy")
    QgsNetworkAccessManager.instance().setupDefaultProxyAndCache()


def test_pip_goes_by_qgiss_proxy(run, profile, proxy):
    assert run("installlibraries", CONFIRM=True)["INSTALLED"] == "small-part==1.10"
    assert set(proxy) == {b"town\\ana:p@ss/1"} and not libraries.missing()


def test_offline_it_says_what_to_fetch_and_installs_from_a_folder(run, profile, tmp_path):
    with pytest.raises(QgsProcessingException, match=r"not be reached.*pip download.*small-part"):
        run("installlibraries", CONFIRM=True)
    run("installlibraries", CONFIRM=True, WHEELS=write_wheel(tmp_path / "my wheels #1"))
    assert (profile / "batch-000/small_part.py").exists() and not libraries.missing()


def test_a_library_that_does_not_load_is_not_kept(run, profile, tmp_path):
    wheels = write_wheel(tmp_path / "wheels", "raise ImportError('DLL load failed')")
    with pytest.raises(QgsProcessingException, match=r"(?s)do not load.*DLL load failed"):
        run("installlibraries", CONFIRM=True, WHEELS=wheels)
    assert not list(profile.iterdir())


def test_an_old_numpy_is_named_rather_than_the_internet(run, profile, tmp_path):
    (about := tmp_path / "old/numpy-1.20.1.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text("Name: numpy\nVersion: 1.20.1")
    sys.path.insert(0, str(about.parent))
    assert importlib.metadata.version("numpy") == "1.20.1"
    with pytest.raises(QgsProcessingException, match=r"comes with numpy 1\.20\.1.*newer QGIS"):
        run("installlibraries", CONFIRM=True)
