#include "holdfast/domain/problem.hpp"

#include "holdfast/base/ensure.hpp"

namespace holdfast {
namespace {

struct description {
  std::string_view text;
  int status;
};

description describe(problem_code code) {
  using enum problem_code;
  switch (code) {
    case invalid: return {"invalid", 400};
    case too_large: return {"too_large", 413};
    case unauthorized: return {"unauthorized", 401};
    case forbidden: return {"forbidden", 403};
    case unknown_sku: return {"unknown_sku", 404};
    case unknown_reservation: return {"unknown_reservation", 404};
    case not_found: return {"not_found", 404};
    case sold_out: return {"sold_out", 409};
    case expired: return {"expired", 409};
    case cancelled: return {"cancelled", 409};
    case refund_due: return {"refund_due", 409};
    case wrong_state: return {"wrong_state", 409};
    case too_many: return {"too_many", 409};
    case not_on_hand: return {"not_on_hand", 409};
    case over_allocated: return {"over_allocated", 409};
    case sale_not_open: return {"sale_not_open", 409};
    case sale_closed: return {"sale_closed", 409};
    case limit_reached: return {"limit_reached", 409};
    case cursor_lost: return {"cursor_lost", 410};
    case id_reused: return {"id_reused", 422};
    case rate_limited: return {"rate_limited", 429};
    case busy: return {"busy", 503};
    case unknown_outcome: return {"unknown_outcome", 503};
    case unknown_warehouse: return {"unknown_warehouse", 404};
    case waiting: return {"waiting", 409};
    case archived: return {"archived", 410};
  }
  broken_invariant("every problem code is described", __FILE__, __LINE__);
}

}  // namespace

std::string_view to_text(problem_code code) {
  return describe(code).text;
}

int status_of(problem_code code) {
  return describe(code).status;
}

problem sold_out(std::vector<shortage> shortages) {
  const shortage& first = shortages.front();
  problem refused = refusal(problem_code::sold_out, "'{}': {} requested, {} sellable", first.sku,
                            first.requested, first.sellable);
  if (shortages.size() > 1) refused.detail += fmt::format("; {} more SKUs are short", shortages.size() - 1);
  refused.shortages = std::move(shortages);
  return refused;
}

problem unknown_sku(const sku_name& sku) {
  return refusal(problem_code::unknown_sku, "there is no SKU '{}'", sku);
}

problem damaged_sku(const sku_name& sku) {
  return refusal(problem_code::busy, "the ledger's rows of '{}' are damaged; run holdfast audit", sku);
}

problem unknown_reservation(const reservation_id& id) {
  return refusal(problem_code::unknown_reservation, "there is no reservation '{}'", id);
}

problem undefined(std::string_view kind, std::string_view name) {
  return refusal(problem_code::not_found, "there is no {} '{}'", kind, name);
}

problem unknown_sale(const sale_name& sale) {
  return undefined("sale", sale.text());
}

}  // namespace holdfast
