"""A minimal Debian in a folder, in which a missing dependency shows."""

import os
import shutil
import unittest
from pathlib import Path

from harness import require
from installed import run, temporary_folder

# The mounts and the processes end with the command. `ip netns` needs a root that is a mount point.
ENTER = 'mount --bind "$0" "$0" && mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" && exec chroot "$0" "$@"'
ENVIRONMENT = ["HOME=/root", "LANG=C.UTF-8", "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]


def host_release():
    fields = dict(line.partition("=")[::2] for line in Path("/etc/os-release").read_text().splitlines())
    return fields["VERSION_CODENAME"]


class BareRoot:
    """`enter` goes before a command that is to run inside."""

    def __init__(self, release, add_cleanup):
        require("debootstrap")
        if os.geteuid() != 0:
            raise unittest.SkipTest("debootstrap needs root")
        self.folder = temporary_folder(add_cleanup)
        self.folder.chmod(0o755)
        run("debootstrap", "--variant=minbase", release, self.folder)
        shutil.copy("/etc/hosts", self.folder / "etc")
        self.enter = ["unshare", "--mount", "--pid", "--kill-child", "sh", "-c", ENTER, self.folder]
        self.enter += ["env", "-i", *ENVIRONMENT]

    def run(self, *command, **options):
        return run(*self.enter, *command, **options)

    def install(self, *packages):
        self.run("apt-get", "update")
        self.run("DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "--no-install-recommends", *packages)
