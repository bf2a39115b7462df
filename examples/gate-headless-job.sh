#!/bin/sh
# Run a headless Claude job only if it fits the limits:
#   gate-headless-job.sh 30 "Update the dependencies and fix what breaks"
set -u
turns=${1:?give the expected number of turns}
prompt=${2:?give the prompt}

# The job gets a session of its own, so it is priced as one that has not started.
claude-task start "Headless job" --turns "$turns" --session not-started --dry-run --exit-code
case $? in
  0 | 12) exec claude -p "$prompt" ;; # ok, or unknown
  10 | 11)                            # confirm or refuse, and nobody is here to ask
    echo "Skipped: the job may not fit the usage limits." >&2
    exit 75 # EX_TEMPFAIL: try again later
    ;;
  *) exit 1 ;;
esac
