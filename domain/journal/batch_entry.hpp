#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include <boost/mp11/algorithm.hpp>

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/domain/commands/commands.hpp"
#include "holdfast/domain/journal/closing.hpp"
#include "holdfast/domain/stock/allocation.hpp"

namespace holdfast {

/// What the ledger remembers under a key: nothing, a reservation as it stands, a stock call, or a
/// change of a definition.
using record = std::variant<std::monostate, reservation, adjust, set_policy, count_stock, transfer_stock,
                            move_quota, set_delivery, definition_change>;

struct stored_record {
  record subject;
  /// 0 if nothing is stored. With a position and no subject, the key is archived.
  position entry = 0;
};

/// Whether the key whose latest record is at `entry` takes no more calls.
[[nodiscard]] inline bool is_archived(const record& subject, position entry, const closing& closed) {
  if (entry == 0) return false;
  if (std::holds_alternative<std::monostate>(subject)) return true;
  if (entry > closed.until) return false;
  if (const auto* hold = std::get_if<reservation>(&subject)) return !is_open(hold->state);
  // The calls on a definition that have no id share one key, which is never used up.
  const auto* defined = std::get_if<definition_change>(&subject);
  return defined == nullptr || !defined->key().id.text().empty();
}

/// A bucket's tentative deduction. It commits only while the SKU is still in that epoch.
struct grant {
  holdfast::epoch epoch = epoch::none;
  /// Empty if the bucket refused, or has not answered.
  portions parts;
};

/// What a reservation wants of one SKU, and what it has been granted so far.
struct sku_request {
  sku_name sku;
  demand wanted;
  grant granted;
  /// How much of it the reservation gives up in another warehouse. Sales govern only the rest.
  units relocated = 0;

  [[nodiscard]] units growth() const { return wanted.total() - relocated; }
};

/// What a coordinator asks of the ledger writer on behalf of one command.
namespace change {

/// Writes nothing. The answer is known, but holds only if the coordinator still owns the key.
struct confirm {
  /// Without one, the answer is the reservation.
  std::optional<problem> refusal;
  /// A warehouse that the refusal is about. If no such warehouse is known, that is the better answer.
  std::optional<warehouse_name> doubted;
};

/// Takes units off a reservation's lines: held ones or, for a return or a voided parcel, shipped ones.
struct removal {
  cause why = cause::cancel;
  /// For each line.
  std::vector<units> quantities;
  std::optional<step_mark> mark;
  /// For each line: how much the step asks of that warehouse by name. An edit keeps those units.
  std::vector<units> named;
  /// When it physically happened.
  std::optional<instant> at;
  std::optional<warehouse_name> returned_to;
  /// Whether the mark is that of a whole shipment, and not yet a step's.
  bool is_mark_provisional = false;
};

/// Takes units. Unless every request has a grant, it only asks whether the units are really too few.
struct take {
  /// The reservation to be, without lines.
  reservation draft;
  std::vector<sku_request> requests;
  /// `reserve`, `already_sold`, `late_pay`, `edit` or `reopen`.
  cause why = cause::reserve;
  /// Whether the command itself gave the list of warehouses, whose names must then be known.
  bool has_new_warehouses = false;
  /// What an edit gives up in exchange. The reservation keeps all else that it has.
  std::shared_ptr<const removal> exchange;
  /// Holds that were due by then must end before a late payment can be refused.
  instant decided_at;
  /// How long to wait for the units, rather than be refused.
  millis wait{};

  /// A bucket knows one SKU's shelves. Only the writer sees several SKUs at once, and the deliveries.
  [[nodiscard]] bool needs_grants() const {
    const sourcing& source = draft.details->source;
    const bool spans_skus = source.one_warehouse && !exchange && requests.size() > 1;
    return !requests.empty() && !source.preorder && !spans_skus;
  }
};

/// Changes the reservation's state or deadline. What it holds stays held.
struct step {
  cause why = cause::cancel;
  hold_state to = hold_state::cancelled;
  std::optional<instant> expires_at;
};

struct count {
  count_stock call;
  /// The goods that came, less those that left, after `as_of` and before this commit. The writer fills it in.
  units moved_since = 0;
};

/// Cancels an id that has not been used yet.
struct early_cancel {
  reservation_id id;
  std::optional<channel_name> channel;
};

/// Reads a SKU's stock, to answer a stock call that was made before.
struct report {
  sku_name sku;
  /// The call, if it was a count.
  std::optional<count_stock> count;
};

struct define {
  /// For a deletion, its subject has only the name.
  definition_change wanted;
  /// Then it only reads the definition, and `wanted` is what the first call stored.
  bool is_repeat = false;
};

using any = std::variant<confirm, take, step, removal, early_cancel, report, adjust, count, transfer_stock,
                         move_quota, set_policy, set_delivery, define>;

/// Whether it may end a SKU's epoch. A kind that is not listed is taken to.
[[nodiscard]] inline bool may_void_grants(const any& action) {
  using harmless = boost::mp11::mp_list<confirm, take, step, removal, early_cancel, report>;
  return std::visit(
      []<class Change>(const Change& /*each*/) { return !boost::mp11::mp_contains<harmless, Change>::value; },
      action);
}

}  // namespace change

enum class verdict : std::uint8_t {
  /// The entry has its `reply`, or is a `confirm`.
  answered,
  /// The reservation changed. What to answer follows from deciding the command again.
  changed,
  /// The units are there, but the grants did not cover them.
  take_again,
  /// The units are there, but a SKU's epoch was raised after its grant.
  overtaken,
  /// It lacks units, but it is too soon to tell: some node has yet to expire the holds that were due before a
  /// late payment, or a long wait-list is being served.
  too_early,
  /// The `reply` names a SKU whose rows in the ledger are damaged.
  damaged,
  /// The entry's `kits` were not as assumed, and now are as they are defined.
  kits_differ,
};

/// One command's way through one commit.
struct batch_entry {
  /// What is stored under the command's key. The commit keeps it current.
  record subject;
  change::any action;
  verdict outcome = verdict::answered;
  std::optional<answer> reply;
  /// As in `request_options`.
  bool is_brief = false;
  principal_ptr by;
  /// Where the journal has the subject, or 0. The commit keeps it current.
  position stored_at = 0;
  /// The coordinator's own, to find the command again.
  std::uint64_t ticket = 0;
  /// The definitions that the action relies on.
  std::vector<kit> kits;
  /// Set by the commit, if the reservation has passed to another customer.
  bool has_new_customer = false;
};

}  // namespace holdfast
