"""The fork server: a warm, single-threaded process that starts and ends one child at a time.

It is told only where a child's folder is, so it never holds a solution or a student's work.
When its caller goes away, however abruptly, it ends the child and removes the folder.
"""

import gc
import inspect
import json
import os
import signal
import socket
import sys
from contextlib import suppress
from functools import cache
from typing import NoReturn

from autograder.checks.kit import own_work
from autograder.checks.registry import built_in
from autograder.sandbox import child, confine, syscalls
from autograder.sandbox.shell import Shell, new_shell
from autograder.sandbox.stopped import Message
from autograder.sandbox.usage import descendants, remove_folder
from ttt import oracle
from ttt.state import all_states

_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36
_CACHED = type(cache(int))


def main() -> NoReturn:
    assert sys.platform == "linux"
    control = socket.socket(fileno=int(sys.argv.pop()))
    syscalls.prctl(_SET_CHILD_SUBREAPER, 1)  # orphans become ours, even in a session of their own
    gc.set_threshold(20_000)  # a probe makes many small lists, and few cycles
    shell = new_shell()
    warmed: set[str] = set()
    while True:
        message, pipes, _, _ = socket.recv_fds(control, 1 << 16, 2)
        if not message:
            os._exit(0)
        job = json.loads(message)
        if (wish := json.dumps([job["imports"], job["checks"], job["private"]])) not in warmed:
            warmed.add(wish)
            _warm(shell, job)
        pid = os.fork()
        if pid == 0:
            control.close()
            os.setsid()
            syscalls.prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
            os.dup2(1, 2)
            for pipe in pipes:
                os.set_inheritable(pipe, False)
            child.serve(shell, job, *pipes)
        for pipe in pipes:
            os.close(pipe)
        with suppress(OSError):
            control.send(str(pid).encode())
            control.recv(16)  # "end", or nothing if the caller has died
        status = _end(pid)
        remove_folder(job["folder"])
        try:
            control.send(str(status).encode())
        except OSError:
            os._exit(0)


def _warm(shell: Shell, job: Message) -> None:
    """Do once what every child would otherwise do for itself."""
    child.preload(shell, job)
    for state in all_states():
        state.canonical()
        oracle.optimal_moves(state)
    checks = [check for name, check in built_in().items() if name in job["checks"]]
    for module in {own_work, *(sys.modules[check.probe.__module__] for check in checks)}:
        for table in list(vars(module).values()):
            if isinstance(table, _CACHED) and not inspect.signature(table).parameters:
                table()
    shell.begin(1000)
    shell.show(shell.evaluate("0"))
    confine.rules(tuple(job["private"]))
    if syscalls.is_available():
        syscalls.program()
    gc.freeze()  # or each child's first collection would copy every page


def _end(pid: int) -> int:
    """Kill the child and all that it started, and return its exit code."""
    for kill in (os.killpg, os.kill):
        with suppress(OSError):
            kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for orphan in descendants(os.getpid()):
                    with suppress(OSError):
                        os.killpg(os.getpgid(orphan), signal.SIGKILL)
                os.waitpid(-1, 0)
    return status
