"""Shutting a hand-in's process in, on Linux.

Landlock keeps it to its own folder and the Python installation. A seccomp filter lists the only
system calls that it may make. Neither can be undone, and both hold for whatever it starts.
"""

import ctypes
import errno
import os
import site
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from typing import Any

MAX_MEMORY, MAX_FILE = 2 * 10**9, 100 * 10**6  # of one process, and of one file
_OLDEST_ABI, _SIGNALS_ABI = 3, 6  # Landlock's versions in Linux 6.2 and 6.12
_SYSTEM = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo /usr/share/fonts
/etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /dev/random /proc/self /proc/cpuinfo
/proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup"""
# No call here opens a connection, leaves the process group, or changes a file's mode or times.
_CALLS = """read write readv writev pread64 pwrite64 preadv pwritev open openat creat close
close_range lseek stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
readlink readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
rename renameat renameat2 symlink symlinkat ftruncate truncate fsync fdatasync fadvise64 flock umask
sendfile dup dup2 dup3 pipe pipe2 poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl
epoll_wait epoll_pwait eventfd eventfd2 sendto recvfrom sendmsg recvmsg shutdown getsockname
getsockopt brk mmap munmap mremap mprotect madvise msync mincore mbind get_mempolicy membarrier
futex set_robust_list set_tid_address rseq arch_prctl clone fork vfork execve wait4 waitid exit
exit_group rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending
sigaltstack restart_syscall pause alarm getitimer setitimer nanosleep clock_nanosleep clock_gettime
clock_getres gettimeofday time times getrusage getrlimit getrandom getpid getppid gettid getpgrp
getpgid getsid getuid geteuid getgid getegid getgroups getcpu getpriority uname sysinfo sched_yield
sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max"""
# Landlock cannot keep these to one folder. Copying a file makes them, so they just do nothing.
_IGNORED = "chmod fchmod fchmodat utime utimes utimensat listxattr llistxattr flistxattr"
_SIGNALS = "kill tkill tgkill"
# Calls that are allowed only with these values of one argument: its place, and the values.
_PARTLY = {
    "fcntl": (1, [*range(8), 36, 37, 38, 1030]),  # not F_SETOWN, which signals another process
    "ioctl": (1, [0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451]),  # those that Python makes
    "prctl": (0, [15, 16]),  # a thread's name
    "prlimit64": (0, [0]),  # its own limits
    "sched_setaffinity": (0, [0]),
    "socketpair": (1, [1, 0x801, 0x80001, 0x80801]),  # a stream, which has no other address
}
_CAPABILITY_VERSION = 0x20080522


def why_unavailable() -> str:
    """Why this machine cannot confine a process, or nothing if it can."""
    if sys.platform != "linux":
        return "That needs Linux."
    try:
        import py_landlock
        import pyseccomp  # noqa: F401

        if py_landlock.get_abi_version() < _OLDEST_ABI:
            return "That needs Linux 6.2 or later."
    except Exception as error:  # each library has errors of its own
        return f"That needs Landlock and libseccomp: {error}."
    return ""


def confine(folder: Path) -> None:
    """Confine this process for good. It may write only in `folder`."""
    import resource

    import py_landlock

    if len(list(Path("/proc/self/task").iterdir())) > 1:
        raise OSError("the game starts threads as it loads, which would stay free")
    limits = {"DATA": MAX_MEMORY, "FSIZE": MAX_FILE, "NOFILE": 256, "CORE": 0}
    for name, most in limits.items():
        with suppress(ValueError):  # it is lower already
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (most, most))
    calls = _filter(py_landlock.get_abi_version() >= _SIGNALS_ABI)
    libc = ctypes.CDLL(None, use_errno=True)
    access = py_landlock.AccessFs
    rules = py_landlock.Landlock(strict=False)
    for path in _installation():
        listing = access.READ_DIR if path.is_dir() else access(0)
        rules.add_path_rule(path, access=access.READ_FILE | access.EXECUTE | listing)
    rules.add_path_rule(os.devnull, access=access.READ_FILE | access.WRITE_FILE | access.TRUNCATE)
    rules.add_path_rule(folder, access=~(access.MAKE_CHAR | access.MAKE_BLOCK | access.IOCTL_DEV))
    rules.apply()
    # Root's powers go, since one of them is to raise the limits.
    if libc.capset((ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()):
        raise OSError(ctypes.get_errno(), "its capabilities could not be dropped")
    calls.load()


def _installation() -> set[Path]:
    """Python, its packages and the system's libraries. Not a folder that is merely on the path."""
    places = {sysconfig.get_path(part) for part in ("stdlib", "platstdlib", "purelib", "platlib")}
    places |= {*site.getsitepackages(), sys.executable, *_SYSTEM.split()}
    places |= {f"{sys.base_prefix}/lib", f"{sys.prefix}/pyvenv.cfg"}
    places |= {path for path in sys.path if any(Path(path).glob("*.dist-info"))}
    return {path for path in (*map(Path, places), Path(__file__).parents[1]) if path.exists()}


def _filter(may_signal: bool) -> Any:
    """Without `may_signal` it can signal nobody, as Landlock would not keep that to its own."""
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))  # so libraries try an older call
    calls.add_rule(seccomp.ERRNO(errno.EACCES), "socket")
    allowed = [*_CALLS.split(), *_SIGNALS.split() * may_signal]
    for action, names in ((seccomp.ALLOW, allowed), (seccomp.ERRNO(0), _IGNORED.split())):
        for name in names:
            with suppress(OSError):  # not every processor has every call
                calls.add_rule(action, name)
    for name, (place, values) in _PARTLY.items():
        for value in values:
            calls.add_rule(seccomp.ALLOW, name, seccomp.Arg(place, seccomp.EQ, value))
    return calls
