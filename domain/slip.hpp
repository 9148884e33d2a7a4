#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "holdfast/domain/allocation.hpp"
#include "holdfast/domain/answers.hpp"
#include "holdfast/domain/commands.hpp"

namespace holdfast {

/// What the ledger remembers under a key: nothing, a reservation as it stands, or a stock call.
using record = std::variant<std::monostate, reservation, adjust, set_policy>;

/// A bucket's tentative deduction. It commits only while the SKU is still in that epoch.
struct grant {
  holdfast::epoch epoch = epoch::none;
  /// Empty if the bucket refused, or has not answered.
  portions parts;
};

/// What a reservation wants of one SKU, and what it has been granted so far.
struct claim {
  sku_name sku;
  demand wanted;
  grant granted;
};

/// What a desk asks of the ledger on behalf of one command.
namespace posting {

/// Writes nothing. The answer is known, but holds only if the desk still owns the key.
struct confirm {
  /// Without one, the answer is the reservation.
  std::optional<problem> refusal;
};

/// Takes units for a new reservation, or for a late payment. Unless every claim has a grant, it only asks
/// whether the units are really too few.
struct take {
  /// The reservation to be, without its lines.
  reservation draft;
  std::vector<claim> claims;
  bool is_late_payment = false;
};

/// Moves the reservation, and all that it holds, to another state.
struct step {
  hold_state to = hold_state::cancelled;
  std::optional<instant> expires_at;
  std::optional<instant> shipped_at;
};

/// Cancels an id that has not been used yet.
struct forestall {
  reservation_id id;
};

/// Reads a SKU's stock, to answer a stock call that was made before.
struct report {
  sku_name sku;
};

using any = std::variant<confirm, take, step, forestall, report, adjust, set_policy, put_sale, delete_sale>;

}  // namespace posting

enum class verdict : std::uint8_t {
  /// The slip has its `reply`, or is a `confirm`.
  answered,
  /// The reservation changed. What to answer follows from deciding the command again.
  changed,
  /// The units are there, but the grants did not cover them.
  take_again,
  /// The units are there, but a SKU's epoch was raised after its grant.
  overtaken,
};

/// One command's way through one commit.
struct slip {
  /// What is stored under the command's key. The commit keeps it current.
  record subject;
  posting::any action;
  verdict outcome = verdict::answered;
  std::optional<answer> reply;
  /// As in `manner`.
  bool is_brief = false;
};

}  // namespace holdfast
