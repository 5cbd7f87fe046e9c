#!/bin/sh
# Runs the command as the owner of the mounted folder, so that the results are theirs and not root's.
if [ "$(id -u)" = 0 ] && [ "$(stat -c %u .)" != 0 ]; then
    exec setpriv --reuid="$(stat -c %u .)" --regid="$(stat -c %g .)" --clear-groups env HOME=/tmp "$@"
fi
exec "$@"
