#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/domain/journal/batch_entry.hpp"
#include "holdfast/domain/journal/effects.hpp"
#include "holdfast/domain/journal/keys.hpp"

namespace holdfast {

/// One position of the journal, as it is read back. Its text belongs to its page, and absent text is empty.
struct journal_entry {
  position at = 0;
  instant time;
  cause why = cause::reserve;
  account source = account::outside;
  account target = account::outside;
  /// Without a quantity, nothing moved.
  units quantity = 0;
  std::string_view sku;
  std::string_view warehouse;
  /// An entry belongs to a reservation, a stock call or a definition, or else is a signal or blank.
  std::string_view reservation;
  std::string_view change;
  std::string_view key;
  /// Only of a movement.
  std::string_view channel;
  /// Only the first entry of a change has it.
  std::string_view record;
  /// Where the reservation was stored before, or 0. Ledgers of schema 1 did not say.
  std::optional<position> previous;
  /// When goods came or left, if not at `time`, or a count's `as_of`.
  std::optional<instant> happened_at;
  /// Whether the change has given the reservation to another customer.
  bool has_new_customer = false;

  /// Tells this entry from any other that could take its place. It is part of every cursor and event id, so
  /// it can never change.
  [[nodiscard]] std::uint64_t seal() const;
};

/// A row of the table `journal_pages`: some whole changes of one commit.
struct stored_page {
  position last = 0;
  position first = 0;
  instant at;
  bool ends_commit = false;
  /// Nothing in this page, or in any before it, was entered or is dated later than this.
  instant dated_until;
  /// JSON, so that plain SQL can read it. It is a list of runs of movements, each of which is
  /// `[offset, cause, source, target, [[sku, quantity, warehouse]], reservation, channel, key, change,
  /// happened_at]`. Trailing nulls are left out, and so is the warehouse `main`.
  std::string movements;
  /// A `page_field::change` for each change.
  std::string records;
  /// JSON. Only the last page of a commit may have it.
  std::optional<std::string> effects;
};

/// A row of the table `thin_pages`: all that the ledger keeps of some archived pages.
struct thin_page {
  position last = 0;
  position first = 0;
  /// Of the entry that was at `last`.
  std::uint64_t seal = 0;
  /// Those of the reservations that had not ended, as `entry_codec.hpp` describes.
  std::optional<std::string> entries;
  /// A `key_print`, as two little-endian words, for each other key that was first used here.
  std::string prints;

  void add(const key_print& print);
};

/// The tags of `stored_page::records`, which is in the Protocol Buffers wire format.
namespace page_field {
inline constexpr std::uint32_t change = 1;
inline constexpr std::uint32_t offset = 1;
inline constexpr std::uint32_t record = 2;
/// How many positions back the reservation was stored before.
inline constexpr std::uint32_t distance = 3;
inline constexpr std::uint32_t new_customer = 4;
// Only for a change that has no movement to tell these.
inline constexpr std::uint32_t cause = 5;
inline constexpr std::uint32_t reservation = 6;
inline constexpr std::uint32_t change_id = 7;
inline constexpr std::uint32_t sku = 8;
inline constexpr std::uint32_t key = 9;
}  // namespace page_field

/// Consecutive entries of the journal. Whatever reads them throws `storage_error` if they are damaged.
class journal_page {
public:
  explicit journal_page(stored_page stored);

  explicit journal_page(thin_page stored);

  /// An empty page, for the rows of a journal of schema 1, or the lines of an archive.
  journal_page(position first, position last);
  /// Copies the entry's text.
  void add(journal_entry entry, std::string_view effects = {});

  journal_page(const journal_page&) = delete;
  journal_page& operator=(const journal_page&) = delete;
  ~journal_page();

  [[nodiscard]] position first() const { return stored_.first; }
  [[nodiscard]] position last() const { return stored_.last; }
  [[nodiscard]] bool ends_commit() const { return stored_.ends_commit; }
  [[nodiscard]] instant dated_until() const { return stored_.dated_until; }

  [[nodiscard]] std::span<const journal_entry> entries() const { return entries_; }

  /// One that has been archived reads as blank.
  [[nodiscard]] const journal_entry& at(position entry) const;

  /// 0 for an entry that has been archived, unless it is the page's last.
  [[nodiscard]] std::uint64_t seal_at(position entry) const;

  [[nodiscard]] bool is_thin() const { return last_seal_.has_value(); }
  [[nodiscard]] std::span<const key_print> archived_keys() const { return archived_keys_; }

  /// The key whose first record the entry has, if any. A stock call has no other.
  [[nodiscard]] std::optional<record_key> key_begun_at(const journal_entry& entry) const;

  /// The reservation or stock call at an entry that has a record. A reservation lacks its earlier steps.
  [[nodiscard]] record record_at(const journal_entry& entry) const;

  [[nodiscard]] commit_effects effects() const;
  [[nodiscard]] std::string_view effects_text() const {
    return stored_.effects ? std::string_view{*stored_.effects} : "";
  }

private:
  struct text_memory;

  void read_records();

  stored_page stored_;
  std::unique_ptr<text_memory> text_;
  std::vector<journal_entry> entries_;
  // Only a thin page has these.
  std::optional<std::uint64_t> last_seal_;
  std::vector<key_print> archived_keys_;
};

using page_ptr = std::shared_ptr<const journal_page>;

/// Reads a name that the journal has for a cause, or an account.
[[nodiscard]] cause stored_cause(std::string_view text);
[[nodiscard]] account stored_account(std::string_view text);

}  // namespace holdfast
