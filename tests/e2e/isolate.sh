#!/bin/sh
# Run a command with only a loopback network and an empty environment.
# When it exits, so does everything that it started: the mock, tmux and the client.
set -eu
arch=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
tools=$(cd "$(dirname "$0")/../.." && pwd)/.tools
client=$tools/client/node_modules/@anthropic-ai/claude-code-linux-$arch/claude
exec unshare --net --pid --fork --kill-child --mount-proc \
  env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 CC_BIN="$client" PWSH_PREFIX="$tools/pwsh" \
  sh -c 'ip link set lo up && "$@"' sh "$@"
