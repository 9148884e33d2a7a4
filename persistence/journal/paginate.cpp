#include "holdfast/persistence/journal/paginate.hpp"

#include <algorithm>
#include <array>

#include <boost/json/serializer.hpp>

#include "holdfast/persistence/journal/effects_codec.hpp"
#include "holdfast/persistence/journal/record_codec.hpp"

namespace holdfast {
namespace {

/// A row of this size fills one 8 KiB page of either database.
constexpr std::size_t page_bytes_max = 8'000;

/// What the rows of one change have in common.
struct change_heading {
  explicit change_heading(const journal_row& first) {
    const batch_entry& origin = *first.origin;
    std::visit(overloaded{[](std::monostate) {},
                          [&](const holdfast::reservation& hold) {
                            reservation = hold.id.text();
                            if (hold.channel) channel = hold.channel->text();
                          },
                          [&](const auto& call) { change = call.id.text(); }},
               origin.subject);
    if (origin.by && !is_unprompted(first.why)) key = origin.by->name.text();
  }

  std::string_view reservation;
  std::string_view channel;
  std::string_view change;
  std::string_view key;
};

std::size_t steps_stored_before(const journal_row& first) {
  const batch_entry& posted = *first.origin;
  const auto* hold = std::get_if<reservation>(&posted.subject);
  if (hold == nullptr) return 0;
  const auto* take = std::get_if<change::take>(&posted.action);
  const auto* cut = take != nullptr ? take->exchange.get() : std::get_if<change::removal>(&posted.action);
  const bool is_step = cut != nullptr && cut->mark && !cut->is_mark_provisional && !is_unprompted(first.why);
  return hold->steps.size() - (is_step ? 1 : 0);
}

class paginator {
public:
  explicit paginator(const ledger_commit& commit) : commit_(commit) { start_page(commit.after + 1); }

  std::vector<stored_page> run() && {
    const batch_entry* last_origin = nullptr;
    position last_change = 0;
    for (std::span rest{commit_.rows}; !rest.empty();) {
      std::size_t length = 1;
      while (length < rest.size() && !rest[length].begins_change(&rest[length - 1])) ++length;
      const batch_entry* origin = rest.front().origin;
      const position previous =
          std::exchange(last_origin, origin) == origin ? last_change : origin->stored_at;
      last_change = page_.last + 1;
      add(static_cast<position>(length), [&] { write_change(rest.first(length), previous); });
      rest = rest.subspan(length);
    }
    for (const signal_row& row : commit_.signals) add(1, [&] { write_signal(row); });
    page_.last = commit_.head();
    page_.ends_commit = true;
    if (!commit_.effects.is_empty()) page_.effects = encode_effects(commit_.effects);
    end_page();
    return std::move(pages_);
  }

private:
  void start_page(position first) {
    page_ = {.last = first - 1, .first = first, .at = commit_.at, .dated_until = commit_.dated_until};
    page_.movements = "[";
  }

  void end_page() {
    page_.movements += ']';
    page_.records = records_.bytes();
    records_.cut_to(0);
    pages_.push_back(std::move(page_));
  }

  void add(position length, const auto& write) {
    const std::size_t movements_before = page_.movements.size();
    const std::size_t records_before = records_.bytes().size();
    write();
    if (page_.movements.size() + records_.bytes().size() > page_bytes_max && next_offset() > 0) {
      page_.movements.resize(movements_before);
      records_.cut_to(records_before);
      end_page();
      start_page(pages_.back().last + 1);
      page_.movements.reserve(page_bytes_max);
      write();
    }
    page_.last += length;
  }

  [[nodiscard]] position next_offset() const { return page_.last + 1 - page_.first; }

  void write_change(std::span<const journal_row> rows, position previous) {
    const journal_row& first = rows.front();
    const batch_entry& origin = *first.origin;
    const change_heading heading{first};
    const bool has_moved = first.quantity != 0;
    records_.put_message(page_field::change, [&] {
      records_.put_unsigned(page_field::offset, next_offset());
      records_.put_message(page_field::record, [&] {
        encode(origin.subject, records_, {has_moved ? rows : rows.first(0), steps_stored_before(first)});
      });
      if (previous > 0) records_.put_unsigned(page_field::distance, page_.last + 1 - previous);
      if (origin.has_new_customer && first.why != cause::arrive)
        records_.put_unsigned(page_field::new_customer, 1);
      if (has_moved) return;
      write_field(page_field::cause, cause_names.text_of(first.why));
      write_field(page_field::reservation, heading.reservation);
      write_field(page_field::change_id, heading.change);
      write_field(page_field::sku, first.sku.text());
      write_field(page_field::key, heading.key);
    });
    if (has_moved) write_movements(rows, heading);
  }

  void write_signal(const signal_row& row) {
    records_.put_message(page_field::change, [&] {
      records_.put_unsigned(page_field::offset, next_offset());
      records_.put_message(page_field::record, [&] { encode(row.signal, records_); });
      write_field(page_field::cause, cause_names.text_of(row.why));
      write_field(page_field::sku, row.signal.sku.text());
    });
  }

  void write_field(field_buffer::field_number number, std::string_view text) {
    if (!text.empty()) records_.put_bytes(number, text);
  }

  void write_movements(std::span<const journal_row> rows, const change_heading& heading) {
    for (position offset = next_offset(); !rows.empty();) {
      const journal_row& first = rows.front();
      const std::span run{rows.begin(), std::ranges::find_if(rows, [&](const journal_row& row) {
                            return row.why != first.why || row.source != first.source ||
                                   row.target != first.target;
                          })};
      write_run(offset, run, heading);
      offset += std::ssize(run);
      rows = rows.subspan(run.size());
    }
  }

  void write_run(position offset, std::span<const journal_row> run, const change_heading& heading) {
    std::string& out = page_.movements;
    out += out.size() > 1 ? ",[" : "[";
    write_number(offset);
    const journal_row& first = run.front();
    for (const std::string_view word :
         {cause_names.text_of(first.why), to_text(first.source), to_text(first.target)})
      out.append(",\"").append(word) += '"';
    for (const journal_row& row : run) {
      out += &row == &first ? ",[[" : ",[";
      write_text(row.sku.text());
      out += ',';
      write_number(row.quantity);
      if (row.warehouse.text() != default_warehouse) write_optional(row.warehouse.text());
      out += ']';
    }
    out += ']';
    const std::array texts{heading.reservation, heading.channel, heading.key, heading.change};
    std::size_t count = texts.size();
    while (!first.happened_at && count > 0 && texts.at(count - 1).empty()) --count;
    for (const std::string_view text : std::span{texts}.first(count)) write_optional(text);
    if (first.happened_at) {
      out += ',';
      write_number(first.happened_at->time_since_epoch().count());
    }
    out += ']';
  }

  void write_number(std::int64_t number) {
    const fmt::format_int digits{number};
    page_.movements.append(digits.data(), digits.size());
  }

  void write_optional(std::string_view text) {
    page_.movements += text.empty() ? ",null" : ",";
    if (!text.empty()) write_text(text);
  }

  void write_text(std::string_view text) {
    for (quoter_.reset(text); !quoter_.done();)
      page_.movements += quoter_.read(quoted_.data(), quoted_.size());
  }

  const ledger_commit& commit_;
  std::vector<stored_page> pages_;
  stored_page page_;
  /// Of the page at hand.
  field_buffer records_;
  boost::json::serializer quoter_;
  std::array<char, 4 * name_bytes_max> quoted_{};
};

}  // namespace

std::vector<stored_page> paginate(const ledger_commit& commit) {
  return commit.head() > commit.after ? paginator{commit}.run() : std::vector<stored_page>{};
}

}  // namespace holdfast
