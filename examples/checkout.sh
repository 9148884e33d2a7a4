#!/usr/bin/env bash
# One order, from cart to shipment, with curl. It needs a running node: see README.md.
set -euo pipefail

url=${HOLDFAST_URL:-http://127.0.0.1:7480}
# Ids are kept for ever, so each run has its own.
run=$(date +%s)-$$
sku=MUG-$run
order=SO-$run

# call TITLE PATH [CURL_OPTION...]
call() {
  printf '\n# %s\n' "$1"
  # Every call is safe to repeat, so curl may try again after a 429, a 503 or a time-out.
  curl --silent --show-error --fail-with-body --retry 10 \
    ${HOLDFAST_KEY:+--oauth2-bearer "$HOLDFAST_KEY"} "$url$2" "${@:3}"
}

call "Ten mugs arrive" /v1/stock/adjustments \
  --json '{"id": "PO-1", "sku": "'"$sku"'", "delta": 10}'

call "A buyer puts two in the cart, which holds them until expires_at" /v1/reservations \
  --json '{"id": "'"$order"'", "state": "cart", "customer": "u42", "lines": [{"sku": "'"$sku"'", "quantity": 2}]}'

call "They make it three" "/v1/reservations/$order/edit" \
  --json '{"id": "change-1", "lines": [{"sku": "'"$sku"'", "quantity": 3}]}'

call "They check out, and have ten minutes to pay" "/v1/reservations/$order/order" \
  --json '{"ttl_ms": 600000}'

call "The payment arrives, and the deadline goes" "/v1/reservations/$order/pay" --request POST

call "Its notice arrives again, and changes nothing" "/v1/reservations/$order/pay" --request POST

call "The parcel leaves" "/v1/reservations/$order/ship" --request POST

call "What is left" "/v1/stock?sku=$sku"
