holdfast_layer(domain
  SOURCES problem.cpp
          commands/channel_scope.cpp commands/commands.cpp commands/validation.cpp commands/validator.cpp
          definitions/definition_changes.cpp definitions/definition_commands.cpp definitions/kit.cpp
          definitions/warehouse_book.cpp
          journal/digest.cpp journal/events.cpp journal/keys.cpp journal/posting.cpp journal/working_set.cpp
          queues/preorder_queue.cpp queues/sku_queues.cpp queues/waitlist.cpp
          reservations/carts.cpp reservations/holding.cpp reservations/kit_lines.cpp reservations/lifecycle.cpp
          reservations/partial_steps.cpp reservations/queueing.cpp reservations/removals.cpp
          reservations/request_lines.cpp reservations/reservation.cpp reservations/reservation_commands.cpp
          reservations/rulings.cpp reservations/steps.cpp reservations/taking.cpp
          sales/charges.cpp sales/sale.cpp sales/sale_book.cpp sales/sale_commands.cpp
          stock/allocation.cpp stock/availability.cpp stock/deliveries.cpp stock/open_sku.cpp
          stock/open_sku_queues.cpp stock/reconciliation.cpp stock/report.cpp stock/share.cpp stock/stock.cpp
          stock/stock_calls.cpp stock/stock_commands.cpp stock/stock_reads.cpp stock/supply.cpp
  USES holdfast_base)
target_include_directories(holdfast_domain SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# An order hashes several short names, for each of which a call into the library costs more than the hash.
target_compile_definitions(holdfast_domain PRIVATE XXH_INLINE_ALL)
