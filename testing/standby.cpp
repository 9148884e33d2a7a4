#include "holdfast/testing/standby.hpp"

#include <utility>

namespace holdfast::testing {

void standby::before_append(bool is_append) {
  before_append_.reset();
  if (!is_append || !planned_ || is_away_) return;
  sql::cursor row =
      database_.query("SELECT head, confirmed, swept_until, closed_until, closed_before FROM fence");
  row.next();
  fence_row& before = before_append_.emplace();
  row.read(before.head, before.confirmed, before.swept_until, before.closed_until, before.closed_before);
}

bool standby::swallows_commit() {
  const std::optional<fence_row> before = std::exchange(before_append_, std::nullopt);
  if (is_away_) database_.roll_back();
  if (is_away_ || !before) return is_away_;
  database_.commit();
  is_away_ = true;
  const absence planned = std::exchange(planned_, std::nullopt).value();
  faults_.note(planned.kind, node_number::none);
  time_.after(planned.duration, [this, planned, before] { come_back(planned.kind, *before); });
  return true;
}

void standby::come_back(fault kind, fence_row before) {
  is_away_ = false;
  back_at_ = time_.now;
  if (kind == fault::commit_unconfirmed) return on_confirmed_();
  database_.run("DELETE FROM journal_pages WHERE last_entry > ?", before.head);
  database_.run(
      "UPDATE fence SET head = ?, confirmed = ?, swept_until = ?, closed_until = ?, closed_before = ?",
      before.head, before.confirmed, before.swept_until, before.closed_until, before.closed_before);
  ++failovers_;
}

}  // namespace holdfast::testing
