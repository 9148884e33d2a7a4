#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/domain/commands/commands.hpp"
#include "holdfast/domain/stock/allocation.hpp"

namespace holdfast {

/// What the ledger remembers under a key: nothing, a reservation as it stands, or a stock call.
using record =
    std::variant<std::monostate, reservation, adjust, set_policy, count_stock, transfer_stock, move_quota>;

struct stored_record {
  record subject;
  /// 0 if nothing is stored.
  position entry = 0;
};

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
};

/// Takes units off a reservation's lines: held ones, or for a return, shipped ones.
struct removal {
  cause why = cause::cancel;
  /// For each line.
  std::vector<units> quantities;
  std::optional<step_mark> mark;
  /// With an edit: how much of what each line keeps is now asked for by name.
  std::vector<units> named;
  std::optional<instant> shipped_at;
  std::optional<warehouse_name> returned_to;
};

/// Takes units. Unless every request has a grant, it only asks whether the units are really too few.
struct take {
  /// The reservation to be, without the lines that are requested.
  reservation draft;
  std::vector<sku_request> requests;
  /// `reserve`, `already_sold`, `late_pay` or `edit`.
  cause why = cause::reserve;
  /// What an edit gives up in exchange.
  std::shared_ptr<const removal> exchange;
  /// When a late payment came. Holds that were due by then must end before it can be refused.
  instant paid_at;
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

using any = std::variant<confirm, take, step, removal, early_cancel, report, adjust, count, transfer_stock,
                         move_quota, set_policy, put_sale, delete_sale>;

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
  /// A late payment lacks units, but some node has yet to expire the holds that were due before it.
  too_early,
  /// The `reply` names a SKU whose rows in the ledger are damaged.
  damaged,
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
};

}  // namespace holdfast
