#!/bin/sh
# Makes a read-only root with the system's /usr, and runs a command in it. It needs mounts of its own.
# Usage: enter.sh EMPTY_FOLDER TMP_OPTIONS [FOLDER:PATH_INSIDE:ro|rw]... -- COMMAND...
set -eu
mount -t tmpfs -o mode=755 root "$1"
cd "$1"
mkdir usr proc dev tmp old
mount -t tmpfs -o "$2" tmp tmp
mount -t proc proc proc
mount --bind -o ro /usr usr
cp -a /bin /sbin /lib /lib64 .
for device in null zero urandom; do
    touch dev/$device
    mount --bind /dev/$device dev/$device
done
shift 2
while [ "$1" != -- ]; do
    rest=${1#*:}
    mkdir -p ".${rest%:*}"
    mount --bind -o "${rest#*:}" "${1%%:*}" ".${rest%:*}"
    shift
done
shift
pivot_root . old
cd /
umount --lazy /old
mount -o remount,ro /
unset TMPDIR
exec "$@"
