"""`strongsolve serve` in a process of its own, and a player at its page."""

import json
import re
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect


class Served:
    def __init__(self, folder, *options):
        self.folder, self._options, self._port = folder, options, 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        command = [sys.executable, "-m", "strongsolve.scripts", "serve", self.folder]
        command += ["--port", str(self._port), *self._options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()
        self.address, self._port = urlsplit(self.url).netloc, urlsplit(self.url).port

    def stop(self):
        with self.process:
            self.process.kill()

    def get(self, path, method="GET", headers=(), body=None, **parameters):
        connection = HTTPConnection(self.address, timeout=60)
        query = f"?{urlencode(parameters)}" if parameters else ""
        connection.request(method, path + query, body, dict(headers))
        response = connection.getresponse()
        answer = response.status, json.loads(response.read())
        connection.close()
        return answer


class Explorer:
    def __init__(self, page, server):
        self.page, self.server = page, server

    def settle(self):
        self.page.wait_for_selector("#play[aria-busy=false]", state="attached")

    def link(self, name, **parts):
        return f"{self.server.url}#{urlencode({'db': name} | parts, doseq=True)}"

    def visit(self, name, position=None, **parts):
        self.page.goto(self.link(name, **parts))
        expect(self.page.locator("#database")).to_have_value(name)
        self.settle()
        if position:
            self.paste(position)

    def paste(self, position):
        self.page.eval_on_selector("#position", "(box, text) => (box.value = text)", position)
        self.page.press("#position", "Enter")
        self.settle()

    def press(self, *selectors):
        for selector in selectors:
            self.page.click(selector)
            self.settle()

    def select(self, selector, value):
        self.page.select_option(selector, value)
        self.settle()

    def click(self, spots):
        """Names between commas. One that begins with `=` is a move's button."""
        for spot in re.split(r"(?<!>\d),", spots):
            if spot[0] == "=":
                self.press(f':is(#picker, #choices) [data-move="{spot[1:]}"]')
            else:
                self.page.mouse.click(*self.middle(spot))
                self.settle()

    def drag(self, source, target):
        self.page.mouse.move(*self.middle(source))
        self.page.mouse.down()
        self.page.mouse.move(*self.middle(target), steps=3)
        self.page.mouse.up()
        self.settle()

    def middle(self, spot):
        (area := self.page.locator(f'[data-spot="{spot}"]')).scroll_into_view_if_needed()
        box = area.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def text(self, selector):
        return " ".join(self.page.inner_text(selector).split())

    def texts(self, selector):
        return [" ".join(one.split()) for one in self.page.locator(selector).all_inner_texts()]

    def count(self, selector):
        return self.page.locator(selector).count()

    def position(self):
        return self.page.input_value("#position")

    def history(self):
        return [text.rstrip("?!") for text in self.texts("#history button")[1:]]
