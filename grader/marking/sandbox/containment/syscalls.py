"""A seccomp filter for what bubblewrap's namespaces leave open, such as memory that no limit measures.

The filter is our own because pyseccomp needs libseccomp, a system library that the marker cannot count on.
"""

import errno
import platform
import struct
import sys

_ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}  # AUDIT_ARCH_*
Numbers = tuple[int | None, int | None]  # of one system call, on each of those

# fmt: off
_REFUSED: dict[str, Numbers] = {
    "socket": (41, 198), "connect": (42, 203), "bind": (49, 200), "io_uring_setup": (425, 425),
    "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438), "unshare": (272, 97), "setns": (308, 268), "syslog": (103, 116),
    "bpf": (321, 280), "perf_event_open": (298, 241), "userfaultfd": (323, 282),
    "inotify_add_watch": (254, 27), "fanotify_mark": (301, 263),
    # Places to keep data that no limit measures, or that outlast the process.
    "memfd_create": (319, 279), "memfd_secret": (447, 447), "fallocate": (285, 47),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195),
    "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187),
    "semget": (64, 190), "semop": (65, 193), "semtimedop": (220, 192), "semctl": (66, 191),
    "mq_open": (240, 180), "mq_unlink": (241, 181),
}
# These report success and do nothing, because honest code makes them in passing (shutil.copy does).
_IGNORED: dict[str, Numbers] = {
    "setsid": (112, 157), "setpgid": (109, 154),  # so that one signal to the group ends everything
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
    "setpriority": (141, 140), "ioprio_set": (251, 30), "sched_setaffinity": (203, 122),
    "sched_setscheduler": (144, 119), "sched_setparam": (142, 118), "sched_setattr": (314, 274),
}
# fmt: on
_CLONE, _CLONE3, _CLONE_NEWUSER = (56, 220), (435, 435), 0x10000000
_FIRST_UNKNOWN = 451  # later calls are said not to exist, and the C library falls back on older ones

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06  # classic BPF
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # offsets in struct seccomp_data
_ALLOW, _IGNORE = 0x7FFF0000, 0x00050000  # the latter is "fail with error number 0"
_REFUSE, _ABSENT = _IGNORE | errno.EPERM, _IGNORE | errno.ENOSYS


def system_call_filter() -> bytes:
    """The compiled filter; empty on a processor whose call numbers are not listed here."""
    if platform.machine() not in _ARCHITECTURES or sys.maxsize < 2**32:
        return b""
    column = list(_ARCHITECTURES).index(platform.machine())
    actions = dict.fromkeys(_REFUSED.values(), _REFUSE) | dict.fromkeys(_IGNORED.values(), _IGNORE)

    program = [
        _step(_LOAD, _ARCHITECTURE),
        _step(_IF_EQUAL, _ARCHITECTURES[platform.machine()], skip_if_true=1),
        _step(_RETURN, _ABSENT),
        _step(_LOAD, _NUMBER),
        _return_if(_IF_AT_LEAST, _FIRST_UNKNOWN, _ABSENT),
    ]
    for numbers, action in (*actions.items(), (_CLONE3, _ABSENT)):  # a filter cannot read clone3's flags
        if (number := numbers[column]) is not None:
            program.append(_return_if(_IF_EQUAL, number, action))
    program += [
        _step(_IF_EQUAL, _CLONE[column], skip_if_false=3),
        _step(_LOAD, _ARGUMENTS),
        _return_if(_IF_ANY_BIT, _CLONE_NEWUSER, _REFUSE),
    ]
    return b"".join([*program, _step(_RETURN, _ALLOW)])


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


def _return_if(test: int, value: int, action: int) -> bytes:
    return _step(test, value, skip_if_false=1) + _step(_RETURN, action)
