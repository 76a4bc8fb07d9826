#!/bin/sh
# Gradescope runs this once, as root, when it builds the autograder's image.
set -e
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends make g++ unzip

# Gradescope unpacks the zip in /autograder/source. Students' code is not to read it.
cd "${AUTOGRADER:-/autograder}/source"
chmod o= .
. common/course/lib.sh
. common/course/class.sh
# shellcheck source=/dev/null # `pack` writes it
. ./settings
echo "$EXERCISES" | sed 's/[0-9][0-9]/grader&/g' | xargs make

set +e
settle_options
mkdir -p build/starts && try_starts build/starts
