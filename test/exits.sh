#!/bin/sh
# Usage: exits.sh STATUS COMMAND...
expected=$1
shift
"$@"
actual=$?
[ "$actual" -eq "$expected" ] && exit 0
echo "exit status $actual where $expected was expected" >&2
exit 1
