"""Send taps with set timestamps, so that a busy machine cannot stretch a double tap."""

import time

_RECORD_SOCKETS = """
window.commands = [];
window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); window.socket = this; }
  send(text) {
    if (!["ping", "check", "confirm"].includes(JSON.parse(text).type)) commands.push(text);
    super.send(text);
  }
};"""

# The server answers in order, so its pong comes after the answer to any command.
_WAIT_UNTIL_IDLE = """async () => {
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await drawn();
  if (document.querySelector("table-page") && window.socket?.readyState === WebSocket.OPEN) {
    await new Promise((done) => {
      socket.addEventListener("message", ({ data }) => data.includes('"pong"') && done());
      socket.addEventListener("close", () => setTimeout(done, 100));
      socket.send('{"type": "ping"}');
    });
  }
  await drawn();
}"""


class TouchInput:
    """A page's touch screen. Create it before the page loads, as it records the socket."""

    def __init__(self, page):
        self.page = page
        self._devtools = page.context.new_cdp_session(page)
        self._time = 0
        page.add_init_script(_RECORD_SOCKETS)

    def tap(self, target, after=None):
        """Tap a locator or a point, `after` seconds from the last tap or else after a pause."""
        x, y = target if isinstance(target, tuple) else get_centre(target)
        if after:
            self.page.evaluate("sessionStorage.paused -= 1000")
        # In the future, because a page clamps a timestamp from before it loaded.
        self._time = self._time + after if after else max(self._time + 1, time.time() + 30)
        for kind, points, held in ("touchStart", [{"x": x, "y": y}], 0), ("touchEnd", [], 0.04):
            touch = {"type": kind, "touchPoints": points, "timestamp": self._time + held}
            self._devtools.send("Input.dispatchTouchEvent", touch)
        return x, y

    def double_tap(self, target):
        """Tap twice in the worst way: the page has reacted to the first tap before the second."""
        point = self.tap(target)
        self.wait_until_idle()
        self.tap(point, after=0.18)
        self.wait_until_idle()

    def wait_until_idle(self):
        """Wait until the server has answered every command, and the page has drawn that."""
        self.page.evaluate(_WAIT_UNTIL_IDLE)

    @property
    def commands(self):
        """The types of the commands that the page has sent, except its automatic ones."""
        return self.page.evaluate("commands.map((text) => JSON.parse(text).type)")


def get_centre(target):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
