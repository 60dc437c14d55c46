"""Asking the student's process for one step at a time, and stopping it at a limit."""

import json
import queue
import signal
import tempfile
import threading
import time
from contextlib import suppress

from autograder.sandbox.launch import launch
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.stopped import Message, Stopped, decoded, fill, out_of_memory
from autograder.sandbox.usage import folder_size, has_ended, remove_folder, usage
from ttt._support.errors import UserError

MAX_PROCESSES = 32
MAX_EVIDENCE = 16 * MB
POLL = 0.25  # seconds between measurements
_START_SECONDS = 120


class Watched:
    """A confined process in a scratch folder. Closing it removes both."""

    def __init__(
        self, job: Message, files: dict[str, bytes], limits: Limits, abandoned: threading.Event
    ) -> None:
        self.limits, self.abandoned = limits, abandoned
        self.folder = tempfile.mkdtemp(prefix="ttt-")
        self.cpu = self.idle = 0.0  # since the process started
        self.status: int | None = None
        try:
            fill(self.folder, files)
            self.room = limits.file_mb * MB + folder_size(self.folder)
            sizes = {"memory_mb": limits.memory_mb, "file_mb": limits.file_mb}
            self.process = launch({**job, **sizes, "folder": self.folder})
        except BaseException:
            remove_folder(self.folder)
            raise
        self.measured = time.monotonic()
        self.requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._converse, daemon=True).start()

    def wait_until_ready(self) -> None:
        """No student's code has run yet, so a failure here is the course's or the machine's."""
        try:
            problem = self._reply(_START_SECONDS, _START_SECONDS).get("broken")
        except Stopped as stop:
            problem = f"its process {stop}"
        if problem:
            raise UserError(f"Grading could not start: {problem}")

    def ask(self, request: Message, seconds: float) -> Message:
        """The reply to a request that may take this much CPU time, or Stopped."""
        self.requests.put(json.dumps(request).encode() + b"\n")
        return self._reply(seconds, self.limits.idle_seconds)

    def close(self) -> int:
        if self.status is None:
            self.status = self.process.end()
            self.requests.put(None)
            remove_folder(self.folder)
        return self.status

    def _converse(self) -> None:
        """A separate thread sends and receives, since a process may stop in mid-reply."""
        longest = int(MAX_EVIDENCE + 6 * self.limits.output_mb * MB)
        with suppress(OSError), self.process.replies as replies, self.process.requests as requests:
            self.replies.put(replies.readline(longest))
            while request := self.requests.get():
                requests.write(request)
                requests.flush()
                self.replies.put(replies.readline(longest))
        self.replies.put(b"")

    def _reply(self, seconds: float, idle_seconds: float) -> Message:
        cpu, idle, ended = self.cpu, self.idle, 0
        while True:
            if self.abandoned.is_set():
                raise UserError("Grading was interrupted.")
            try:
                line = self.replies.get(timeout=POLL)
            except queue.Empty:
                self._measure(waited=True)
                ended += has_ended(self.process.pid)  # a child of its own may hold the pipe open
                if ended > 8:
                    raise self._ended() from None
                if self.cpu - cpu > seconds:
                    raise Stopped("ran past its limit of CPU time", too_slow=True) from None
                if self.idle - idle > idle_seconds:
                    reason = f"slept or waited for more than {idle_seconds:g} s"
                    raise Stopped(reason, asleep=True) from None
                continue
            if time.monotonic() - self.measured > POLL:
                self._measure(waited=False)
            with suppress(ValueError, RecursionError):
                if isinstance(reply := decoded(line), dict):
                    return reply
            raise Stopped("sent more data than the limit, or nonsense") if line else self._ended()

    def _measure(self, *, waited: bool) -> None:
        """Time in the queue for a busy processor counts as neither CPU time nor idle time."""
        now = usage(self.process.family())
        awake = now.seconds - self.cpu > POLL / 100 if now.awake is None else now.awake
        if waited and not awake:
            self.idle += max(0.0, POLL - max(0.0, now.seconds - self.cpu))
        self.cpu, self.measured = max(self.cpu, now.seconds), time.monotonic()
        if now.processes > MAX_PROCESSES:
            raise Stopped(f"started more than {MAX_PROCESSES} processes")
        if now.memory > (self.limits.memory_mb + 200) * MB:  # Python itself needs some
            raise out_of_memory(self.limits)
        if folder_size(self.folder) > self.room + MB:
            raise Stopped(f"wrote more than {self.limits.file_mb:g} MB of files")

    def _ended(self) -> Stopped:
        status = self.close()
        with suppress(ValueError):
            return Stopped(f"killed its own process ({signal.Signals(-status).name})")
        return Stopped("ended its own process")
