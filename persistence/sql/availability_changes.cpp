#include "holdfast/persistence/sql/availability_changes.hpp"

#include <algorithm>
#include <set>

namespace holdfast::sql {
namespace {

using moment = availability_cursor::moment;

constexpr position entries_per_stretch_max = 65'536;
/// An empty page looks like the end of the feed, so a few stretches that changed nothing are passed at once.
constexpr int stretches_per_page_max = 8;

bool is_held(account where) {
  return where != account::free && where != account::outside;
}

/// What may have changed between two moments.
class stretch {
public:
  explicit stretch(const list_availability_changes& query) : query_(query) {}

  void add(const journal_page& page, position after) {
    for (const journal_entry& entry : page.entries()) {
      if (entry.at <= after) continue;
      if (is_about_definition(entry.why)) {
        add(std::get<definition_change>(page.record_at(entry)));
      } else if (!entry.sku.empty() &&
                 (entry.quantity == 0 || !is_held(entry.source) || !is_held(entry.target))) {
        if (entry.sku != last_added_) names.emplace(last_added_ = entry.sku);
      }
    }
    // Such as a quota that has ended.
    for (stock_settings& changed : page.effects().stocks) names.insert(std::move(changed.sku));
  }

  void add_turns(const sale_book& sales, instant from, instant until) {
    for (const auto& [name, rules] : sales.all()) {
      if (rules->governs(query_.channel) && rules->turns_between(from, until))
        names.insert(rules->all_skus().begin(), rules->all_skus().end());
    }
  }

  std::set<sku_name> names;
  bool may_change_all = false;

private:
  void add(const definition_change& made) {
    names.insert(made.dropped_skus.begin(), made.dropped_skus.end());
    std::visit(
        overloaded{[&](const kit& rules) { names.insert(rules.name); },
                   [&](const sale& rules) { names.insert(rules.all_skus().begin(), rules.all_skus().end()); },
                   [&](const warehouse_definition& rules) {
                     may_change_all = may_change_all || query_.warehouses.empty() ||
                                      std::ranges::binary_search(query_.warehouses, rules.name);
                   }},
        made.subject);
  }

  const list_availability_changes& query_;
  std::string last_added_;
};

class change_finder {
public:
  change_finder(journal& source, stock_reader& stocks, const list_availability_changes& query, instant now)
      : source_(source), stocks_(stocks), query_(query), now_(now) {}

  changed_names run() {
    changed_names page{.next = query_.after};
    // The figures are as of this clock, so a cursor with a later time would skip what turns in between.
    if (page.next.until) page.next.until->time = std::min(page.next.until->time, now_);
    for (int turn = 0; turn < stretches_per_page_max && page.names.empty(); ++turn) {
      page = page.next.from ? tell_stretch(page.next) : list_everything(page.next);
      if (page.next.from && !page.next.until && page.next.from->mark.entry >= source_.end() &&
          page.next.from->time >= now_)
        break;
    }
    return page;
  }

private:
  [[nodiscard]] moment moment_at(position entry, instant time) const {
    return {{entry, source_.seal_at(entry).value_or(0)}, time};
  }

  /// `names` are in order, and all after the cursor's.
  [[nodiscard]] changed_names page_of(std::vector<sku_name> names, availability_cursor current,
                                      availability_cursor following) const {
    if (names.size() <= query_.limit) return {std::move(names), std::move(following)};
    names.resize(query_.limit);
    current.after = names.back();
    return {std::move(names), std::move(current)};
  }

  changed_names list_everything(availability_cursor at) {
    if (!at.until) at.until = moment_at(source_.end(), now_);
    std::vector<sku_name> names;
    std::ranges::set_union(stocks_.skus_after(source_, at.after, query_.limit + 1),
                           stocks_.kits_after(source_, at.after, query_.limit + 1),
                           std::back_inserter(names));
    return page_of(std::move(names), at, {at.until});
  }

  changed_names tell_stretch(availability_cursor at) {
    const position start = at.from.value().mark.entry;
    const position end = at.until ? at.until->mark.entry : start + entries_per_stretch_max;
    stretch changes{query_};
    position reached = start;
    if (end > start) {
      source_.for_each_page(start, [&](const journal_page& page) {
        changes.add(page, start);
        reached = page.last();
        return reached < end;
      });
    }
    if (!at.until) at.until = moment_at(reached, now_);
    const auto [earlier, later] = std::minmax(at.from->time, at.until->time);
    changes.add_turns(stocks_.books(source_).sales, earlier, later);
    changes.names.merge(stocks_.with_quota_ending(source_, earlier, later));
    changes.names.merge(stocks_.kits_with(source_, changes.names));
    return page_of(
        {changes.names.upper_bound(at.after), changes.names.end()}, at,
        changes.may_change_all ? availability_cursor{.until = at.until} : availability_cursor{at.until});
  }

  journal& source_;
  stock_reader& stocks_;
  const list_availability_changes& query_;
  instant now_;
};

}  // namespace

changed_names find_availability_changes(journal& source, stock_reader& stocks,
                                        const list_availability_changes& query, instant now) {
  return change_finder{source, stocks, query, now}.run();
}

}  // namespace holdfast::sql
