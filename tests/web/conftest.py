import shutil
import threading
from contextlib import contextmanager

import httpx
import pytest

from esa_search import ESA, Document, build
from esa_search.web import server
from esa_search.web.app import create_app
from esa_search.web.service import Service
from support.corpus import ANIMALS_AND_THINGS

MARKUP = '<img src=x onerror="document.title=1"> & <b>co</b>'


@pytest.fixture(scope="session")
def markup_title():
    return MARKUP


@pytest.fixture(scope="session")
def esa(tmp_path_factory, private_user_folders):
    documents = [
        *(Document(title, text, url=f"https://example.org/{title}") for title, text in ANIMALS_AND_THINGS),
        Document(MARKUP, "A trickster plays pranks.", url="javascript:document.title=2"),
        Document("Mercury", "The planet closest to the sun."),
        Document("Mercury", "A liquid metal in thermometers."),
        *(Document(f"Pebble {number}", f"pebble stone{number}") for number in range(15)),
    ]
    return ESA(build(documents, tmp_path_factory.mktemp("web") / "zoo").index)


@pytest.fixture(scope="session")
def service(esa):
    return Service(esa)


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def serve(service, hosts=(), **server_options):
        with server.listen("127.0.0.1", 0) as listener:
            running = server.make_server(create_app(service, hosts), **server_options)
            thread = threading.Thread(target=running.run, args=([listener],))
            address = server.address_of(listener)
            thread.start()
            try:
                with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                    client.get("/api/info").raise_for_status()
                    yield client
            finally:
                running.should_exit = True
                thread.join()

    return serve


@pytest.fixture(scope="session")
def client(serving, service):
    with serving(service) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("needs Chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
