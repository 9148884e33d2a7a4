#include "simulator/exchange.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {
namespace {

/// `later` is the stock after the next commit, to judge the moment at which that has made its grants but has
/// not yet freed anything.
bool is_short(const reserve& request, const plain_stock& stock, const plain_stock* later) {
  std::map<sku_name, units> spare;
  std::map<std::pair<sku_name, warehouse_name>, units> spare_in;
  for (const auto& [sku, shelves] : stock) {
    for (const auto& [warehouse, shelf] : shelves) {
      const units taken = later != nullptr ? later->at(sku).at(warehouse).just_taken : 0;
      spare[sku] += spare_in[{sku, warehouse}] = std::max<units>(shelf.sellable(request.channel) - taken, 0);
    }
  }
  return std::ranges::any_of(request.lines, [&](const request_line& line) {
    return (spare[line.sku] -= line.quantity) < 0 ||
           (line.warehouse && (spare_in[{line.sku, *line.warehouse}] -= line.quantity) < 0);
  });
}

class answer_check {
public:
  answer_check(const model& shop, const exchange& call)
      : shop_(shop), call_(call), reply_(call.reply.value()) {}

  void operator()(const reserve& request) const {
    check_reservation(request.id);
    if (const auto* made = std::get_if<receipt>(&reply_)) check_lines(request, made->hold);
    if (!call_.is_refused(problem_code::sold_out)) return;
    promise(at_some_moment([&](moment at) {
              return is_short(request, shop_.stock[at], at < call_.answered ? &shop_.stock[at + 1] : nullptr);
            }),
            "false sold out: the units for {} were there throughout", request.id);
  }

  void operator()(const order& request) const { check_reservation(request.id); }
  void operator()(const pay& request) const { check_reservation(request.id); }
  void operator()(const ship& request) const { check_reservation(request.id); }
  void operator()(const cancel& request) const { check_reservation(request.id); }
  void operator()(const read_reservation& request) const { check_reservation(request.id); }
  void operator()(const adjust& request) const { check_stock_call(request.sku, request.id); }
  void operator()(const set_policy& request) const { check_stock_call(request.sku, request.id); }

  void operator()(const read_stock& /*request*/) const {
    if (const auto* report = std::get_if<stock_report>(&reply_)) check_report(*report);
  }

  void operator()(const list_stock& /*request*/) const {
    for (const stock_report& report : std::get<stock_page>(reply_).items) check_report(report);
  }

  /// The model keeps no sales, passes or members.
  void operator()(const auto& /*other*/) const {}

private:
  [[nodiscard]] bool at_some_moment(const auto& holds) const {
    for (moment at = call_.sent; at <= call_.answered; ++at) {
      if (holds(at)) return true;
    }
    return false;
  }

  [[nodiscard]] const reservation* as_of(const reservation_id& id, moment at) const {
    const auto found = shop_.reservations.find(id);
    const reservation* latest = nullptr;
    if (found == shop_.reservations.end()) return latest;
    for (const model::version& each : found->second) {
      if (each.since <= at) latest = &each.hold;
    }
    return latest;
  }

  [[nodiscard]] bool agrees_with(const reservation* hold) const {
    if (const auto* made = std::get_if<receipt>(&reply_)) return hold != nullptr && *hold == made->hold;
    using enum problem_code;
    switch (const problem_code code = std::get<problem>(reply_).code) {
      case expired:
      case cancelled:
      case refund_due: return hold != nullptr && to_text(hold->state) == to_text(code);
      case wrong_state:
      case not_on_hand:
      case id_reused: return hold != nullptr;
      default: return hold == nullptr;
    }
  }

  void check_reservation(const reservation_id& id) const {
    promise(at_some_moment([&](moment at) { return agrees_with(as_of(id, at)); }),
            "lost or stale: the ledger never had {} as it was answered ({})", id, outcome(reply_));
  }

  static void check_lines(const reserve& request, const reservation& hold) {
    std::map<sku_name, units> missing;
    std::map<std::pair<sku_name, warehouse_name>, units> missing_in;
    for (const request_line& line : request.lines) {
      missing[line.sku] += line.quantity;
      if (line.warehouse) missing_in[{line.sku, *line.warehouse}] += line.quantity;
    }
    for (const reservation_line& line : hold.lines) {
      missing[line.sku] -= line.quantity;
      missing_in[{line.sku, line.warehouse}] -= line.quantity;
    }
    promise(std::ranges::all_of(missing, [](const auto& entry) { return entry.second == 0; }) &&
                std::ranges::all_of(missing_in, [](const auto& entry) { return entry.second <= 0; }),
            "not all or nothing: {} was granted other units than it asked for", request.id);
  }

  void check_stock_call(const sku_name& sku, const change_id& id) const {
    const auto found = shop_.stock_calls.find({sku, id});
    promise(at_some_moment([&](moment at) {
              return (found != shop_.stock_calls.end() && found->second <= at) !=
                     std::holds_alternative<problem>(reply_);
            }),
            "lost or stale: the ledger never had {} as it was answered ({})", id, outcome(reply_));
  }

  void check_report(const stock_report& report) const {
    promise(at_some_moment([&](moment at) {
              if (!shop_.stock[at].contains(report.sku)) return false;
              stock_figures left = report.total;
              for (const auto& [warehouse, shelf] : shop_.stock[at].at(report.sku)) {
                left.on_hand += shelf.in[account::outside];
                left.available -= shelf.available();
                left.cart -= shelf.in[account::cart];
                left.ordered -= shelf.in[account::ordered];
                left.paid -= shelf.in[account::paid];
              }
              return (left.on_hand | left.available | left.cart | left.ordered | left.paid) == 0;
            }),
            "lost or stale: {} never had the figures that were read", report.sku);
  }

  const model& shop_;
  const exchange& call_;
  const answer& reply_;
};

}  // namespace

void check_answer(const model& shop, const exchange& call) {
  promise(!call.is_refused(problem_code::invalid), "a valid command was refused");
  if (call.is_settled()) std::visit(answer_check{shop, call}, call.request);
}

}  // namespace holdfast::testing
