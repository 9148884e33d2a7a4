-- Holdfast's job for one order, done in Redis: no id twice, no unit twice, a deadline, and a row for the ledger.
local stock, order, deadlines, outbox = unpack(KEYS)
local units, deadline = tonumber(ARGV[1]), ARGV[2]

if redis.call('EXISTS', order) == 1 then return 'repeat' end
if units > tonumber(redis.call('HGET', stock, 'available')) then return 'sold_out' end

redis.call('SET', order, units)
redis.call('ZADD', deadlines, deadline, order)
for field, change in pairs({ available = -units, ordered = units }) do
  redis.call('HINCRBY', stock, field, change)
end
redis.call('XADD', outbox, '*', 'order', order, 'sku', stock, 'units', units)
return 'ordered'
