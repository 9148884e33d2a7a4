#pragma once

#include "simulator/exchange.hpp"
#include "simulator/ledger_feed.hpp"

namespace holdfast::testing {

// The lines that `--trace` prints. Without it they cost nothing.

void trace_request(std::size_t call, node_number node, bool is_with_the_last,
                   const request_with_options& sent);
void trace_answer(std::size_t call, const answer& reply);
void trace_commit(const observed_commit& commit);

}  // namespace holdfast::testing
