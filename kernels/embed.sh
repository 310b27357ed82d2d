#!/bin/sh
# Usage: embed.sh NAME FILE...
# Prints a C string called NAME that holds the files, one after the other.
set -eu
printf 'extern const char %s[];\nconst char %s[] = {\n' "$1" "$1"
shift
od -An -v -td1 "$@" | sed 's/[0-9][0-9]*/&,/g'
echo '0};'
