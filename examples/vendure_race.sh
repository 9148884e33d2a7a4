#!/usr/bin/env bash
# Two Vendure shops and a marketplace race 60 buyers for 5 units, without the plugin and with it.
# It installs what it needs, and starts everything on loopback. The race is integrations/vendure/sandbox/race.ts.
set -euo pipefail
# shellcheck source=scripts/build.sh
source "$(dirname "$0")/../scripts/build.sh"

need vendure
has_recent_node
if [[ -z ${HOLDFAST_PROGRAM:-} ]]; then
  "$root/scripts/run" --version >/dev/null
  export HOLDFAST_PROGRAM=$root/build/holdfast
fi
compile_typescript
exec node "$root/integrations/vendure/dist/sandbox/race-command.js"
