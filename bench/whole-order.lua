-- Holdfast's job for each step of an order's life, done in Redis: no step twice, all lines or none, a deadline
-- until it is paid, and a row for the ledger. ARGV is the step, and for RESERVE a deadline and each SKU's units.
local order, deadlines, outbox = unpack(KEYS)
local steps = {
  RESERVE = { from = 'available', to = 'ordered' },
  PAY = { from = 'ordered', to = 'paid' },
  SHIP = { from = 'paid', to = 'shipped' },
}
local step = steps[ARGV[1]]
local record = redis.call('HMGET', order, 'state', 'lines')
local state, lines = record[1], record[2]
local units_by_sku = {}

if ARGV[1] == 'RESERVE' then
  if state then return state end
  for at = 3, #ARGV, 2 do
    local sku, units = ARGV[at], tonumber(ARGV[at + 1])
    if units > tonumber(redis.call('HGET', sku, 'available')) then return 'sold_out' end
    units_by_sku[sku] = units
  end
  lines = cmsgpack.pack(units_by_sku)
  redis.call('HSET', order, 'state', step.to, 'lines', lines)
  redis.call('ZADD', deadlines, ARGV[2], order)
else
  if not state then return redis.error_reply('no such order') end
  if state ~= step.from then return state end
  units_by_sku = cmsgpack.unpack(lines)
  redis.call('HSET', order, 'state', step.to)
  if step.to == 'paid' then redis.call('ZREM', deadlines, order) end
end

for sku, units in pairs(units_by_sku) do
  redis.call('HINCRBY', sku, step.from, -units)
  redis.call('HINCRBY', sku, step.to, units)
end
redis.call('XADD', outbox, '*', 'order', order, 'state', step.to, 'lines', lines)
return step.to
