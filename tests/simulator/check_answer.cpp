#include "simulator/exchange.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {
namespace {

/// `later` is the stock after the next commit, to judge the moment at which that has made its grants but has
/// not yet freed anything.
bool is_short(const std::vector<request_line>& lines, const reservation& holder, const plain_stock& stock,
              const plain_stock* later) {
  std::map<sku_name, units> spare;
  std::map<std::pair<sku_name, warehouse_name>, units> spare_in;
  for (const auto& [sku, shelves] : stock) {
    for (const auto& [warehouse, shelf] : shelves) {
      const units taken = later != nullptr ? later->at(sku).at(warehouse).just_taken : 0;
      spare[sku] += spare_in[{sku, warehouse}] = std::max<units>(shelf.sellable(holder.channel) - taken, 0);
    }
  }
  for (const reservation_line& line : holder.lines) {
    spare[line.sku] += line.held;
    spare_in[{line.sku, line.warehouse}] += line.held;
  }
  return std::ranges::any_of(lines, [&](const request_line& line) {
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
    const auto* made = std::get_if<receipt>(&reply_);
    if (made != nullptr && made->hold.steps.empty())
      check_lines(request.id, request.lines, made->hold, &reservation_line::quantity);
    promise(!request.already_sold || !call_.is_refused(problem_code::sold_out),
            "{} was sold already, but refused", request.id);
    check_sold_out(request.id, request.lines, {.channel = request.channel});
  }

  void operator()(const edit& request) const {
    check_reservation(request.id);
    check_sold_out(request.id, request.wanted.lines, {});
    const auto* made = std::get_if<receipt>(&reply_);
    if (made == nullptr) return;
    const auto& history = shop_.reservations.at(request.id);
    const auto edited = std::ranges::find_if(history, [&](const model::version& each) {
      return !each.hold.steps.empty() && each.hold.steps.back().id == request.wanted.id;
    });
    promise(edited != history.end(), "lost: the edit {} is not in the ledger", request.wanted.id);
    check_lines(request.id, request.wanted.lines, edited->hold, &reservation_line::held);
  }

  void operator()(const return_goods& request) const { check_reservation(request.id); }
  void operator()(const extend& request) const { check_reservation(request.id); }
  void operator()(const transfer_stock& request) const { check_stock_call(request.sku, request.id); }
  void operator()(const move_quota& request) const { check_stock_call(request.sku, request.id); }

  void operator()(const count_stock& request) const { check_stock_call(request.sku, request.id); }

  void operator()(const count_batch& batch) const {
    for (std::size_t at = 0; at < batch.counts.size() && !batch.is_dry_run; ++at) {
      const auto* effect = std::get_if<count_effect>(&std::get<count_results>(reply_).items.at(at));
      if (effect != nullptr) check_stock_call(batch.counts[at].sku, batch.counts[at].id);
    }
  }

  void operator()(const list_reservations& query) const {
    check_search([&](const reservation& hold) {
      return (!query.customer || hold.customer == query.customer) &&
             (query.states.empty() || hold.state == query.states.front()) &&
             (!query.sku || std::ranges::count(hold.lines, *query.sku, &reservation_line::sku) > 0);
    });
  }

  void operator()(const list_holders& query) const {
    check_search([&](const reservation& hold) { return hold.held_of(query.sku) > 0; });
  }

  void operator()(const read_history& /*query*/) const {
    check_report(std::get<stock_history>(reply_).stock);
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

  void operator()(const list_events& /*query*/) const {
    for (const event& change : std::get<event_page>(reply_).items) {
      const auto* hold = std::get_if<reservation>(&change.subject);
      if (hold == nullptr) continue;
      promise(shop_.reservations.contains(hold->id) &&
                  std::ranges::count(shop_.reservations.at(hold->id), *hold, &model::version::hold) > 0,
              "invented: an event of {} is not in the ledger", hold->id);
    }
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
      case id_reused: return hold != nullptr;
      case unknown_reservation: return hold == nullptr;
      default: return (hold == nullptr) == std::holds_alternative<reserve>(call_.request);
    }
  }

  void check_reservation(const reservation_id& id) const {
    promise(at_some_moment([&](moment at) { return agrees_with(as_of(id, at)); }),
            "lost or stale: the ledger never had {} as it was answered ({})", id, outcome(reply_));
  }

  void check_sold_out(const reservation_id& id, const std::vector<request_line>& lines,
                      const reservation& newcomer) const {
    if (!call_.is_refused(problem_code::sold_out)) return;
    promise(at_some_moment([&](moment at) {
              const reservation* holder = as_of(id, at);
              return is_short(lines, holder != nullptr ? *holder : newcomer, shop_.stock[at],
                              at < call_.answered ? &shop_.stock[at + 1] : nullptr);
            }),
            "false sold out: the units for {} were there throughout", id);
  }

  void check_search(const auto& is_wanted) const {
    const auto& page = std::get<reservation_page>(reply_);
    promise(page.next || at_some_moment([&](moment at) {
              std::size_t wanted = 0;
              for (const auto& entry : shop_.reservations) {
                const reservation* hold = as_of(entry.first, at);
                if (hold == nullptr || !is_wanted(*hold)) continue;
                if (std::ranges::count(page.items, *hold) != 1) return false;
                wanted += 1;
              }
              return wanted == page.items.size();
            }),
            "lost or stale: a search did not find exactly what there was");
  }

  static void check_lines(const reservation_id& id, const std::vector<request_line>& lines,
                          const reservation& hold, units reservation_line::*figure) {
    std::map<sku_name, units> missing;
    std::map<std::pair<sku_name, warehouse_name>, units> missing_in;
    for (const request_line& line : lines) {
      missing[line.sku] += line.quantity;
      if (line.warehouse) missing_in[{line.sku, *line.warehouse}] += line.quantity;
    }
    for (const reservation_line& line : hold.lines) {
      missing[line.sku] -= line.*figure;
      missing_in[{line.sku, line.warehouse}] -= line.*figure;
    }
    promise(std::ranges::all_of(missing, [](const auto& entry) { return entry.second == 0; }) &&
                std::ranges::all_of(missing_in, [](const auto& entry) { return entry.second <= 0; }),
            "not all or nothing: {} was granted other units than it asked for", id);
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
  // An edit may bring an order without a customer under a cap.
  promise(!call.is_refused(problem_code::invalid) || std::holds_alternative<edit>(call.request),
          "a valid command was refused");
  if (call.is_settled()) std::visit(answer_check{shop, call}, call.request);
}

}  // namespace holdfast::testing
