"""What a process does to confine itself before it runs untrusted code. Linux only.

Landlock decides which files it may open, and seccomp which system calls it may make. Neither is
enough alone: Landlock leaves chmod, UDP and children, and seccomp cannot see paths.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import resource
import signal
import sys
import sysconfig
import termios
from functools import cache
from pathlib import Path

import pyseccomp as seccomp
from py_landlock import (
    ABIVersion,
    AccessFs,
    LandlockError,
    PathBeneathAttr,
    RulesetAttr,
    add_rule,
    create_ruleset,
    get_abi_version,
    restrict_self,
)
from py_landlock.abi import get_supported_fs, get_supported_net, get_supported_scope

from grader.sandbox.launch import Launch

SYSTEM = [
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo", "/etc/ld.so.cache",
    "/dev/urandom", "/dev/zero",
]  # fmt: skip

# Left out on purpose: sockets, new processes, signals to others, tracing, links, and changing a
# file's mode, owner or times.
_SYSTEM_CALLS = """
    access alarm arch_prctl brk chdir clock_getres clock_gettime clock_nanosleep close close_range
    dup dup2 dup3 epoll_create1 epoll_ctl epoll_pwait epoll_wait eventfd2 execve exit exit_group
    faccessat faccessat2 fadvise64 fchdir fdatasync fstat fstatfs fsync ftruncate futex
    get_mempolicy getcpu getcwd getdents64 getegid geteuid getgid getgroups getitimer getpgid
    getpgrp getpid getppid getrandom getresgid getresuid getrlimit getrusage gettid gettimeofday
    getuid lseek lstat madvise mbind mkdir mkdirat mmap mprotect mremap msync munmap nanosleep
    newfstatat pause pipe pipe2 poll ppoll pread64 pselect6 pwrite64 read readlink readlinkat readv
    rename renameat renameat2 restart_syscall rmdir rseq rt_sigaction rt_sigprocmask rt_sigreturn
    rt_sigsuspend rt_sigtimedwait sched_get_priority_max sched_get_priority_min sched_getaffinity
    sched_yield select set_robust_list set_tid_address setitimer sigaltstack stat statfs statx
    sysinfo time times umask uname unlink unlinkat write writev
""".split()  # noqa: SIM905
_SCRATCH = (
    AccessFs.READ_FILE | AccessFs.READ_DIR | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    | AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
    | AccessFs.REFER
)  # fmt: skip
_PACKAGES = {Path(sysconfig.get_path(kind)).resolve() for kind in ("purelib", "platlib")}
_CLONE_THREAD = 0x10000
_OWN_PID = 0x7E57AB1E  # above any real one. Each child puts its own in this place in the filter
_CRASHES = signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGSEGV
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _PR_SET_NO_NEW_PRIVS = 22, 2, 38
_CAPABILITY_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)


class _Program(ctypes.Structure):
    """The kernel's sock_fprog."""

    _fields_ = (("instructions", ctypes.c_ushort), ("code", ctypes.c_char_p))


class Confinement:
    """Built once in the server, and applied in each of its children."""

    def __init__(self) -> None:
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))  # each rule holds a file open
        self._filter = _compiled(_system_call_filter())
        self._rules: dict[tuple[str, AccessFs], PathBeneathAttr] = {}
        self._abi: ABIVersion | None = None
        try:
            self._abi = get_abi_version()
        except LandlockError:
            if os.geteuid() != 0:
                raise OSError("this kernel has no Landlock (it needs Linux 5.13)") from None

    def __str__(self) -> str:
        return f"{'Landlock' if self._abi else 'an unprivileged user'} and seccomp"

    def openings(self, launch: Launch) -> list[PathBeneathAttr]:
        """What a launch may read. Each path is looked up once, since a child does that slowly."""
        read = AccessFs.READ_FILE | (AccessFs.EXECUTE if launch.argv else 0)
        wanted = [(os.devnull, AccessFs.READ_FILE | AccessFs.WRITE_FILE)]
        wanted += [(folder, AccessFs.READ_DIR) for folder in launch.listable]
        for path in [*SYSTEM, f"{sys.base_prefix}/lib", *launch.readable]:
            wanted += _short_of_packages(Path(path), read)
        for key in set(wanted) - self._rules.keys():
            with contextlib.suppress(OSError):  # it is not on this machine
                self._rules[key] = _rule(*key)
        return [self._rules[key] for key in wanted if key in self._rules]

    def close_files(self, openings: list[PathBeneathAttr], scratch: Path) -> None:
        _checked(_libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        if self._abi is None:
            _become_own_user(scratch)
            return
        known = get_supported_fs(self._abi)
        handled = RulesetAttr(known, get_supported_net(self._abi), get_supported_scope(self._abi))
        ruleset = create_ruleset(handled)
        for rule in [*openings, _rule(scratch, _SCRATCH & known)]:
            add_rule(ruleset, rule)
        restrict_self(ruleset, None)
        header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
        _checked(_libc.capset(header, (ctypes.c_uint32 * 6)()))

    def close_system_calls(self) -> None:
        placeholder, pid = (number.to_bytes(4, sys.byteorder) for number in (_OWN_PID, os.getpid()))
        code = self._filter.replace(placeholder, pid)
        program = _Program(len(code) // 8, code)
        _checked(_libc.prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0))


@cache
def _short_of_packages(path: Path, read: AccessFs) -> list[tuple[str, AccessFs]]:
    """Outside a venv, as in conda, the installed packages lie among Python's own files. Landlock
    can leave nothing out of a folder, so all that is beside them is opened instead."""
    real = path.resolve()
    if not real.is_dir():
        return [(str(path), read)]
    if not any(packages.is_relative_to(real) for packages in _PACKAGES):
        return [(str(path), read | AccessFs.READ_DIR)]
    inside = [each for each in real.iterdir() if not (each in _PACKAGES or each.is_symlink())]
    parts = (opening for each in inside for opening in _short_of_packages(each, read))
    return [(str(path), AccessFs.READ_DIR), *parts]


def _checked(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _rule(path: str | Path, access: AccessFs) -> PathBeneathAttr:
    return PathBeneathAttr(allowed_access=access, parent_fd=os.open(path, os.O_PATH))


def _become_own_user(scratch: Path) -> None:
    """Without Landlock, only file modes protect. Each process gets a user of its own."""
    user = 20_000 + os.getpid() % 40_000
    for path in [scratch, *scratch.rglob("*")]:
        os.chown(path, user, user)
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


def _compiled(rules: seccomp.SyscallFilter) -> bytes:
    """Once, where libseccomp's own `load` would compile it again in every child."""
    reading, writing = os.pipe()  # the program is far smaller than a pipe holds
    with os.fdopen(writing, "wb") as pipe:
        rules.export_bpf(pipe)
    with os.fdopen(reading, "rb") as pipe:
        return pipe.read()


def _system_call_filter() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        with contextlib.suppress(OSError):  # not a call of this architecture or this libseccomp
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    def masked(argument: int, mask: int, value: int) -> seccomp.Arg:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    for name in _SYSTEM_CALLS:
        allow(name)
    allow("clone", masked(0, _CLONE_THREAD, _CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that libc falls back to clone
    for crash in _CRASHES:  # or abort() would fail, and end in a segmentation fault
        allow("tgkill", seccomp.Arg(0, seccomp.EQ, _OWN_PID), seccomp.Arg(2, seccomp.EQ, crash))
    # It may read its own limits, and move its address space within the hard limit, for threads.
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), masked(1, 2**32 - 1, resource.RLIMIT_AS))
    # Before its third version, Landlock lets a read-only open truncate a file.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, masked(flags, os.O_TRUNC, 0))
        allow(name, masked(flags, os.O_ACCMODE, os.O_WRONLY))
        allow(name, masked(flags, os.O_ACCMODE, os.O_RDWR))
    # Other commands of these two can aim a signal at any process.
    for name in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL"):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, f"F_{name}")))
    for name in ("TCGETS", "TIOCGWINSZ", "FIONREAD", "FIOCLEX", "FIONCLEX"):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, getattr(termios, name)))
    return rules
