"""Serve a built site under a sub-path on 127.0.0.1, and find what is wrong with its pages."""

import functools
import threading
from contextlib import contextmanager
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 720}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(site):
    """Yield the address of a site, which is served from the folder above it."""
    handler = functools.partial(Quiet, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


def watch(page, address):
    """Return a list that gathers console errors, failed requests and requests outside the site."""
    faults = []
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith((address, "file:")), refuse)
    return faults


def visit(page, address):
    """Open a page, and wait for its mathematics and its sliders."""
    page.goto(address)
    page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => {})")
    page.wait_for_function("!document.querySelector('.lk-live[inert]')")


def page_faults(page):
    """Unfold the page, and return its serious axe findings, bad formulas and overflow."""
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    page.evaluate("async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame) }")
    faults = [
        f"{finding['id']}: {finding['nodes'][0]['html'][:200]}"
        for finding in Axe().run(page).response["violations"]
        if finding["impact"] in ("serious", "critical")
    ]
    # The renderer shows an unknown command in red, and does not call it an error.
    bad = "mjx-merror, mjx-mtext[style*='red'], .math:not(:has(mjx-container))"
    faults += [f"formula: {text}" for text in page.locator(bad).all_text_contents()]
    spare = page.evaluate("(e => e.clientWidth - e.scrollWidth)(document.documentElement)")
    return faults + [f"{-spare} pixels too wide"] * (spare < 0)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.addresses = set(), []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.ids.add(found.get("id"))
        self.addresses += [found[name] for name in ("href", "src") if found.get(name)]


def broken_links(site):
    """Return each link within the site whose file or anchor is missing."""
    pages = {path.resolve(): Page(path) for path in site.rglob("*.html")}
    broken = []
    for path, page in pages.items():
        for link in (link for link in map(urlsplit, page.addresses) if not link.scheme):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            exists = target.is_file() and target.is_relative_to(site.resolve())
            if not exists or (link.fragment and unquote(link.fragment) not in pages[target].ids):
                broken.append(f"{path.name}: {link.geturl()}")
    return broken
