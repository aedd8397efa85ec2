"""A real `evlang` process on a pseudo-terminal, and the screen that a user would see."""

import os
import sys
import time

import pexpect
import pyte

COMMAND = [sys.executable, "-m", "evlang"]
# Within every limit, but far too slow to wait for.
SLOW = "len([" + " + ".join(["x"] * 150) + " for x in range(1, 1500000) if len([x, x]) > 0])"


class Terminal:
    def __init__(self, words, environment):
        self.screen, self.raw = pyte.Screen(100, 100), ""
        self.stream = pyte.Stream(self.screen)
        self.child = pexpect.spawn(
            COMMAND[0],
            [*COMMAND[1:], *words],
            env=os.environ | {"TERM": "xterm-256color"} | environment,
            dimensions=(100, 100),
            encoding="utf-8",
        )
        self.child.delaybeforesend = None
        self.screen.write_process_input = self.child.send  # answers "where is the cursor?"

    @property
    def text(self):
        lines = self.screen.buffer
        rows = (
            "".join(lines[y][x].data for x in range(100)) for y in range(max(lines, default=0) + 1)
        )
        return "\n".join(row.rstrip() for row in rows).rstrip()

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, f"waited in vain at:\n{self.text}"
            try:
                self._take(self.child.read_nonblocking(65536, 0.05))
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                assert condition(), f"ended at:\n{self.text}"

    def _take(self, output):
        self.raw += output
        self.stream.feed(output)

    def type(self, keys, ending):
        """Send keys, and wait until the screen has changed to end like this."""
        before = self.text
        self.child.send(keys)
        self.until(lambda: self.text != before and self.text.endswith(ending))

    def enter(self, keys):
        """Send keys and Enter; give what is printed before the next prompt."""
        start = self.text.rindex("ev>")
        self.type(keys + "\r", "\nev>")
        lines = self.text[start:].split("\n")
        return "\n".join(line for line in lines if not line.startswith(("ev>", "...")))

    def finish(self):
        self._take(self.child.read())
        self.child.close()
        return self.child.exitstatus
