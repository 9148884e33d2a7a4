#include "holdfast/persistence/sql/archive_tables.hpp"

#include "holdfast/persistence/journal/entry_codec.hpp"

namespace holdfast::sql {
namespace {

constexpr position entries_per_slice = 8'192;

/// The end of the last commit up to which all was entered, and is dated, before that time. The pages of one
/// commit have the same times, and those of schema 1 only that of their entries.
position last_position_before(journal& source, instant before) {
  position earlier = source.marks().closed.until;
  for (position later = source.end(); earlier < later;) {
    const page_ptr page = source.page_at(later - (later - earlier) / 2);
    if (std::max(page->at(page->last()).time, page->dated_until()) < before) {
      earlier = page->last();
    } else {
      later = page->first() - 1;
    }
  }
  return earlier;
}

}  // namespace

position read_swept(const journal& source) {
  return source.db()
      .value<position>("SELECT swept FROM archive WHERE swept_for = ?", source.marks().closed.until)
      .value_or(0);
}

archive_state read_archive_state(const journal& source) {
  const journal_marks& marks = source.marks();
  return {marks.closed, marks.archived, read_swept(source) == marks.closed.until};
}

archive_step find_closing(journal& source, instant before, instant now,
                          std::span<const std::string> own_subscribers) {
  if (before <= source.marks().closed.before) return {read_archive_state(source)};
  if (before > now)
    return {refusal(problem_code::invalid, "before is in the future: it is {} now", format_time(now))};

  const position until = last_position_before(source, before);
  for (cursor rows = source.db().query(
           "SELECT name, position, failure, (SELECT count(*) FROM members WHERE node = holder) "
           "FROM subscribers WHERE position < ? ORDER BY name",
           until);
       rows.next();) {
    std::string name;
    position reached = 0;
    std::optional<std::string> failure;
    rows.read(name, reached, failure);
    if (rows.read<std::int64_t>() == 0 && std::ranges::count(own_subscribers, name) == 0) continue;
    return {refusal(problem_code::wrong_state,
                    "the subscriber '{}' has yet to get {} of the entries before {}{}", name, until - reached,
                    format_time(before), failure ? ", and is failing: " + *failure : "")};
  }
  return {read_archive_state(source), closing{until, before}};
}

void for_pages_of_slice(journal& source, position after, position until,
                        const std::function<void(const journal_page&)>& visit) {
  if (after >= until) return;
  source.for_each_page(after, [&](const journal_page& page) {
    visit(page);
    const bool may_end = page.ends_commit() || page.last() <= source.marks().released;
    return page.last() < until && (!may_end || page.last() - after < entries_per_slice);
  });
}

void append_to_slice(journal_slice& slice, const journal_page& page) {
  for (const journal_entry& entry : page.entries())
    append_entry(slice.entries, entry, entry.at == page.last() ? page.effects_text() : "");
  slice.last = page.last();
}

journal_slice cut_slice(journal& source, position after, position until) {
  journal_slice slice{after};
  for_pages_of_slice(source, after, until, [&](const journal_page& page) { append_to_slice(slice, page); });
  return slice;
}

}  // namespace holdfast::sql
