#!/bin/sh
# The advice for a fault mends it, and does not only end the report.
. tests/sim/lib.sh

check_advice
