#include "simulator/model.hpp"

#include <set>

#include "holdfast/persistence/record_codec.hpp"
#include "support/random_commands.hpp"

namespace holdfast::testing {
namespace {

bool may_follow(const reservation* before, const reservation& hold) {
  using enum hold_state;
  const auto is_among = [&](std::initializer_list<hold_state> states) {
    return std::ranges::count(states, hold.state) > 0;
  };
  if (before == nullptr) return is_among({cart, ordered, paid, cancelled});

  std::vector<step_mark> steps = hold.steps;
  const bool has_new_step =
      steps.size() > before->steps.size() && std::ranges::count(steps, steps.back().id, &step_mark::id) == 1;
  if (has_new_step) steps.pop_back();
  if (steps != before->steps) return false;
  if (hold.state == before->state)
    return has_new_step || (hold.lines == before->lines && hold.deadline() > before->deadline());
  switch (before->state) {
    case cart: return is_among({ordered, paid, expired, cancelled});
    case ordered: return is_among({paid, expired, cancelled});
    case paid: return is_among({shipped, cancelled});
    case expired: return is_among({paid, refund_due, cancelled});
    default: return false;
  }
}

}  // namespace

units plain_shelf::sellable(const std::optional<channel_name>& channel) const {
  units count = available();
  for (const quota& each : quotas) {
    if (each.channel == channel && !each.borrow) return each.unsold;
    if (each.channel != channel) count -= std::min(each.unsold, each.keep);
  }
  return count;
}

void model::check_signals(std::map<sku_name, std::vector<std::string>>& signals) const {
  const auto is_sold_out = [](const std::map<warehouse_name, plain_shelf>& shelves) {
    return std::ranges::all_of(shelves, [](const auto& entry) { return entry.second.available() == 0; });
  };
  for (const auto& [sku, before] : stock.at(stock.size() - 2)) {
    const bool was = is_sold_out(before);
    const bool is = is_sold_out(stock.back().at(sku));
    promise(std::ranges::count(signals[sku], "sold_out") == (is && !was ? 1 : 0) &&
                std::ranges::count(signals[sku], "back_in_stock") == (was && !is ? 1 : 0),
            "untold: the events of {} do not say when it sold out or came back", sku);
  }
}

void model::follow(sql::connection& ledger, instant now) {
  std::set<reservation_id> changed;
  const position followed = head_;
  std::map<sku_name, std::vector<std::string>> signals;
  for (sql::cursor row = ledger.query("SELECT position, reservation, change, record, at, cause, quantity, "
                                      "sku, warehouse, source, target "
                                      "FROM journal WHERE position > ? ORDER BY position",
                                      followed);
       row.next();) {
    if (head_ == followed) begin_moment();
    head_ = row.read<position>();
    const auto holder = row.read<std::optional<reservation_id>>();
    const auto change = row.read<std::string>();
    const auto bytes = row.read<std::optional<std::string>>();
    if (!holder && change.empty()) {
      static_cast<void>(row.read<instant>());
      signals[decode_signal({}, bytes.value()).sku].push_back(row.read<std::string>());
      continue;
    }
    const record stored = bytes ? decode(holder ? holder->text() : change, *bytes) : record{};
    add_record(stored, now);
    const auto at = row.read<instant>();
    add_movement(row, holder, at);
    if (const auto* count = std::get_if<count_stock>(&stored)) check_count(*count, at);
    if (holder) changed.insert(*holder);
  }
  if (head_ == followed) return;

  for (const reservation_id& id : changed) check_holding(reservations.at(id).back().hold);
  check_signals(signals);
  // How units are shared among quotas is the ledger's to say; that they exist is the model's.
  for (sql::cursor row = ledger.query("SELECT sku, warehouse, channel, unsold, keep, borrow FROM quotas");
       row.next();) {
    const auto sku = row.read<sku_name>();
    quota& each = stock.back()[sku][row.read<warehouse_name>()].quotas.emplace_back();
    row.read(each.channel, each.unsold, each.keep, each.borrow);
  }
}

void model::begin_moment() {
  stock.push_back(stock.back());
  for (auto& [sku, shelves] : stock.back()) {
    for (auto& [warehouse, shelf] : shelves) {
      shelf.quotas.clear();
      shelf.just_taken = 0;
    }
  }
}

void model::add_record(record stored, instant now) {
  const auto add_call = [&](const auto& call) {
    promise(stock_calls.emplace(std::pair{call.sku, call.id}, present()).second,
            "twice: the stock call {} was applied again", call.id);
  };
  if (auto* hold = std::get_if<reservation>(&stored)) add_version(std::move(*hold), now);
  std::visit(
      [&](const auto& call) {
        if constexpr (requires { call.sku; }) add_call(call);
      },
      stored);
  if (const auto* call = std::get_if<set_policy>(&stored)) {
    units& safety = stock.back()[call->sku][call->warehouse].safety;
    safety = call->safety.value_or(safety);
  }
}

void model::add_version(reservation hold, instant now) {
  std::vector<version>& history = reservations[hold.id];
  const reservation* before = history.empty() ? nullptr : &history.back().hold;
  promise(may_follow(before, hold), "twice: {} became {} after {}", hold.id, to_text(hold.state),
          before != nullptr ? to_text(before->state) : "nothing");
  if (hold.state == hold_state::expired) {
    promise(now + clock_lead >= history.back().hold.expires_at.value(),
            "early: {} expired before its deadline", hold.id);
  }
  history.push_back({present(), std::move(hold)});
}

void model::add_movement(sql::cursor& row, const std::optional<reservation_id>& holder, instant at) {
  const auto cause = row.read<std::string>();
  const auto quantity = row.read<units>();
  if (quantity == 0) return;
  const auto sku = row.read<sku_name>();
  const auto warehouse = row.read<warehouse_name>();
  const account source = parse_account(row.read<std::string_view>()).value();
  const account target = parse_account(row.read<std::string_view>()).value();
  const auto move_on = [&](plain_shelf& shelf) {
    shelf.in[source] -= quantity;
    shelf.in[target] += quantity;
  };

  plain_shelf& shelf = stock.back()[sku][warehouse];
  if (cause == "ship") at = reservations.at(*holder).back().hold.shipped_at.value_or(at);
  if (cause != "count" && (source == account::outside || target == account::outside)) {
    arrivals_[{sku, warehouse}].emplace_back(at, source == account::outside ? quantity : -quantity);
  }
  if (holder && source == account::free) {
    promise(cause == "already_sold" || quantity <= shelf.available(),
            "oversold: {} took {} of {} in {}, which had {}", *holder, quantity, sku, warehouse,
            shelf.available());
    shelf.just_taken += quantity;
  }
  move_on(shelf);
  promise(shelf.in[account::outside] <= 0, "oversold: more of {} has left {} than came", sku, warehouse);
  if (holder) move_on(holdings_[*holder][sku][warehouse]);
}

void model::check_count(const count_stock& call, instant committed_at) {
  plain_shelf& shelf = stock.back()[call.sku][call.warehouse];
  if (call.as_of && call.as_of < shelf.counted_at) return;
  shelf.counted_at = std::max(shelf.counted_at, call.as_of.value_or(committed_at));
  units expected = call.on_hand;
  for (const auto& [at, quantity] : arrivals_[{call.sku, call.warehouse}])
    expected += call.as_of && at > call.as_of ? quantity : 0;
  promise(-shelf.in[account::outside] == std::max<units>(expected, 0),
          "miscounted: {} did not allow for what had moved since", call.id);
}

void model::check_holding(const reservation& hold) {
  plain_stock left = holdings_[hold.id];
  for (const reservation_line& line : hold.lines) {
    promise(line.returned <= line.shipped && line.held + line.shipped <= line.quantity,
            "twice: {} gave up more than it had", hold.id);
    left[line.sku][line.warehouse].in[account_of(hold.state)] -= line.held;
  }
  for (const auto& [sku, shelves] : left) {
    for (const auto& [warehouse, shelf] : shelves) {
      promise((shelf.in[account::cart] | shelf.in[account::ordered] | shelf.in[account::paid]) == 0,
              "twice: what {} has moved of {} in {} is not what it holds", hold.id, sku, warehouse);
    }
  }
  if (hold.customer) check_cap(*hold.customer);
}

void model::check_cap(const customer_id& customer) {
  const sale& rules = random_commands::standing_sale;
  units taken = 0;
  for (const auto& [id, history] : reservations) {
    if (history.back().hold.customer != customer) continue;
    for (const reservation_line& line : history.back().hold.lines)
      taken += line.sku == rules.sku ? line.held + line.shipped : 0;
  }
  promise(taken <= rules.per_customer, "over the cap: {} has {} of {}", customer, taken, rules.sku);
}

}  // namespace holdfast::testing
