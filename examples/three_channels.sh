#!/usr/bin/env bash
# Three channels sell one warehouse's 100 lamps. It needs curl, jq and a running node: see README.md.
set -euo pipefail

url=${HOLDFAST_URL:-http://127.0.0.1:7480}
# Ids are kept for ever, so each run has its own.
run=$(date +%s)-$$
sku=LAMP-$run

# call PATH [BODY]: prints the answer. A 409 is an answer like any other, and other errors end the run.
call() {
  local answer
  # If curl had to try again, the last line is the answer that counts.
  answer=$(curl --silent --show-error --retry 10 ${HOLDFAST_KEY:+--oauth2-bearer "$HOLDFAST_KEY"} \
    ${2:+--json "$2"} "$url$1" | tail -n 1) || return
  jq 'if (.status // 409) == 409 then . else "\(.code): \(.detail)\n" | halt_error(1) end' <<<"$answer"
}

# buy ORDER CHANNEL QUANTITY
buy() {
  printf '%s orders %s: ' "$2" "$3"
  call /v1/reservations \
    '{"id": "'"$1-$run"'", "channel": "'"$2"'", "lines": [{"sku": "'"$sku"'", "quantity": '"$3"'}]}' |
    jq --raw-output '.state // .code'
}

show_sellable() {
  local channel
  printf '  may sell:'
  for channel in web market store; do
    call "/v1/stock?sku=$sku&channel=$channel" | jq --join-output --arg name "$channel" '" \($name) \(.sellable)"'
  done
  printf '\n\n'
}

echo "Of 100 lamps, web has 40, market has 30 and lends 10 of them, and store has 20 and never borrows."
echo "The other 10 are shared."
call /v1/stock/adjustments '{"id": "PO-1", "sku": "'"$sku"'", "delta": 100}' >/dev/null
call /v1/stock/policies '{"id": "split", "sku": "'"$sku"'", "quotas": {
  "web":    {"units": 40},
  "market": {"units": 30, "keep": 20},
  "store":  {"units": 20, "borrow": false}}}' >/dev/null
show_sellable

echo "The store stops at its own quota, although there are shared lamps."
buy S-1 store 21
buy S-2 store 5
show_sellable

echo "The web takes its own, then the shared ones, then what the market lends, and no more."
buy W-1 web 60
buy W-2 web 1
show_sellable

echo "Ten of the store's lamps are moved to the market."
call /v1/stock/quota-moves \
  '{"id": "rebalance", "sku": "'"$sku"'", "from": "store", "to": "market", "quantity": 10}' >/dev/null
buy M-1 market 30
show_sellable

echo "The web's order is cancelled. Its own 40 go back to it, and the other 20 become shared."
call "/v1/reservations/W-1-$run/cancel" '{}' >/dev/null
show_sellable

call "/v1/stock?sku=$sku" | jq --raw-output '"On hand \(.on_hand): \(.ordered) ordered, \(.available) available."'
