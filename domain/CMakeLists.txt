holdfast_layer(domain
  SOURCES admission.cpp allocation.cpp bookkeeping.cpp books.cpp confinement.cpp digest.cpp ensure.cpp events.cpp
          keys.cpp lifecycle.cpp
          membership.cpp numbers.cpp problem.cpp rate_limit.cpp reconciliation.cpp report.cpp reservation.cpp
          open_sku.cpp partial_steps.cpp removals.cpp sale.cpp share.cpp stock.cpp stock_calls.cpp supply.cpp taking.cpp time.cpp
          validation.cpp
  USES Boost::headers fmt::fmt tl::expected
  PRIVATE date::date)
target_include_directories(holdfast_domain SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# An order hashes several short names, for each of which a call into the library costs more than the hash.
target_compile_definitions(holdfast_domain PRIVATE XXH_INLINE_ALL)
