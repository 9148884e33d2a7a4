#include "simulator/judge/viewpoint.hpp"

#include "simulator/model/rules.hpp"
#include "simulator/model/sales.hpp"

namespace holdfast::testing {
namespace {

template <class Request>
concept about_a_reservation = std::same_as<decltype(Request::id), reservation_id>;

bool has_sale(const model::shop& state, const sale_name& name, const sale& shown) {
  return state.sales.contains(name) && model::have_same_terms(state.sales.at(name).rules, shown);
}

/// A visitor of a command and its answer. A pair that it does not know is an answer of the wrong kind.
struct success_check {
  const viewpoint& from;

  bool operator()(const auto& request, const auto& reply) const {
    if constexpr (requires { shows(from, request, reply); }) {
      return shows(from, request, reply);
    } else {
      return false;
    }
  }

  template <about_a_reservation Request>
  bool operator()(const Request& request, const receipt& reply) const {
    return from.shop().find(request.id)->is_shown_by(reply.hold, from.asked.wishes.is_brief);
  }

  bool operator()(const put_sale& request, const sale& reply) const {
    return has_sale(from.shop(), request.rules.name, reply);
  }

  bool operator()(const read_sale& query, const sale& reply) const {
    return has_sale(from.shop(), query.name, reply);
  }

  // These tell of the nodes, of which the model knows nothing.
  bool operator()(const reconcile& /*request*/, const reconciliation& /*reply*/) const { return true; }
  bool operator()(const read_reconciliation& /*query*/, const reconciliation& /*reply*/) const {
    return true;
  }
  bool operator()(const read_status& /*query*/, const node_status& /*reply*/) const { return true; }
  bool operator()(const list_subscribers& /*query*/, const subscriber_list& /*reply*/) const { return true; }
  bool operator()(const read_activity& /*query*/, const sku_activity& /*reply*/) const { return true; }
  bool operator()(const read_metrics& /*query*/, const metrics_text& /*reply*/) const { return true; }
};

bool lists_what_is_short(const std::vector<shortage>& listed,
                         const std::map<sku_name, model::supply>& supplies) {
  const auto is_true = [&](const shortage& each) {
    const auto found = supplies.find(each.sku);
    return found != supplies.end() && each.requested == found->second.requested &&
           each.sellable < each.requested && found->second.obtainable.contains(each.sellable);
  };
  const auto is_accounted_for = [&](const auto& entry) {
    const auto times = std::ranges::count(listed, entry.first, &shortage::sku);
    return times == 1 || (times == 0 && entry.second.obtainable.most >= entry.second.requested);
  };
  return !listed.empty() && std::ranges::all_of(listed, is_true) &&
         std::ranges::all_of(supplies, is_accounted_for);
}

bool is_allowed_refusal(const attempt& asked, const model::ruling& verdict, const problem& refused) {
  if (std::ranges::count(verdict.refusals, refused.code) == 0) return false;
  const bool is_brief = asked.wishes.is_brief && is_any_of<reserve, edit>(asked.request);
  if (refused.code != problem_code::sold_out || is_brief) return refused.shortages.empty();
  return lists_what_is_short(refused.shortages, verdict.supplies);
}

/// A repeat of it is refused, so a deletion is right only at the change that it made.
bool is_deletion_of(const viewpoint& from, const delete_sale& request, const sale& shown) {
  return std::ranges::count(from.past.at(from.when).authors, &from.asked) > 0 &&
         has_sale(from.past.at(from.when - 1).state, request.name, shown);
}

}  // namespace

bool is_right(const viewpoint& from, const model::time_span& under_way, const answer& reply) {
  const command& request = from.asked.request;
  const model::situation at{from.shop(), from.now, under_way, from.asked.scope()};
  const model::ruling verdict = model::rule_on(at, request);
  if (const auto* refused = std::get_if<problem>(&reply))
    return is_allowed_refusal(from.asked, verdict, *refused);
  if (const auto* deletion = std::get_if<delete_sale>(&request))
    return std::holds_alternative<sale>(reply) && is_deletion_of(from, *deletion, std::get<sale>(reply));
  return verdict.may_change_nothing && std::visit(success_check{from}, request, reply);
}

}  // namespace holdfast::testing
