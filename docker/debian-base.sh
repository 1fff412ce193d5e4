#!/bin/sh
# Make a base image with Debian's Python, for machines that reach no container registry.
# Usage, as root: docker/debian-base.sh NAME [BUILDAH OPTIONS...]
set -eu

name=$1
shift
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates bookworm "$root"
rm -rf "$root"/var/cache/apt/archives/*.deb "$root"/var/lib/apt/lists/* "$root"/usr/share/man

container=$(buildah "$@" from scratch)
buildah "$@" add --quiet "$container" "$root" /
buildah "$@" config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
buildah "$@" commit --quiet --rm "$container" "$name"
