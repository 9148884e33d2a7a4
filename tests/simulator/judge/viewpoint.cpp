#include "simulator/judge/viewpoint.hpp"

#include "simulator/model/rules.hpp"

namespace holdfast::testing {
namespace {

template <class Request>
concept about_a_reservation = std::same_as<decltype(Request::id), reservation_id>;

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
    const model::booking& hold = *from.shop().find(request.id);
    // Any command first brings the record up to date, though its own change may then serve the queue.
    return hold.is_shown_by(reply.hold, from.asked.wishes.is_brief) && !from.shop().is_behind(hold) &&
           reply.hold.place == from.shop().place_of(hold);
  }

  template <class Request>
  requires std::same_as<typename Request::answer_type, archive_state>
  bool operator()(const Request& /*request*/, const archive_state& state) const {
    return state.closed == from.books().closed && state.archived == from.books().archived;
  }

  /// The audit reads the copies.
  bool operator()(const read_slice& query, const journal_slice& slice) const {
    return query.after >= from.books().archived &&
           slice.last <= std::max(query.after, from.books().closed.until);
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

bool tells_place(const viewpoint& from, const problem& refused) {
  const auto* repeat = std::get_if<reserve>(&from.asked.request);
  return repeat == nullptr || refused.place == from.shop().place_of(*from.shop().find(repeat->id));
}

bool is_allowed_refusal(const viewpoint& from, const model::ruling& verdict, const problem& refused) {
  if (std::ranges::count(verdict.refusals, refused.code) == 0) return false;
  if (refused.code == problem_code::waiting) return tells_place(from, refused);
  const bool is_brief = from.asked.wishes.is_brief && is_any_of<reserve, edit, put_cart>(from.asked.request);
  if (refused.code != problem_code::sold_out || is_brief) return refused.shortages.empty();
  return verdict.supplies.empty() || lists_what_is_short(refused.shortages, verdict.supplies);
}

}  // namespace

bool is_unrepeatable(const command& request) {
  return std::visit(
      [](const auto& each) {
        if constexpr (std::is_convertible_v<decltype(each), model::definition_call>) {
          const model::definition_call call{each};
          return !call.rules && !call.has_id();
        } else {
          return false;
        }
      },
      request);
}

bool is_right(const viewpoint& from, const model::time_span& under_way, const answer& reply) {
  const command& request = from.asked.request;
  const model::situation at{from.shop(), from.now, under_way, from.asked.scope()};
  const model::ruling verdict = from.books().rule_on(at, request);
  if (const auto* refused = std::get_if<problem>(&reply)) return is_allowed_refusal(from, verdict, *refused);
  return (is_unrepeatable(request) ? from.is_own_change() : verdict.may_change_nothing) &&
         std::visit(success_check{from}, request, reply);
}

}  // namespace holdfast::testing
