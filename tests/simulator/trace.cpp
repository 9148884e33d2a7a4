#include "simulator/trace.hpp"

#include <boost/core/demangle.hpp>
#include <boost/pfr.hpp>
#include <spdlog/spdlog.h>

#include "simulator/judge/attempt.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {
namespace {

bool is_tracing() {
  return spdlog::should_log(spdlog::level::debug);
}

/// Any command or answer, with the fields of a struct in their order. Times are since the opening.
template <class Value>
std::string describe(const Value& value) {
  if constexpr (std::is_same_v<Value, instant>) {
    return fmt::format("@{}", (value - opening_time).count());
  } else if constexpr (std::is_same_v<Value, millis>) {
    return fmt::format("{}ms", value.count());
  } else if constexpr (std::is_same_v<Value, cause>) {
    return std::string{cause_names.text_of(value)};
  } else if constexpr (requires { to_text(value); }) {
    return std::string{to_text(value)};
  } else if constexpr (std::is_enum_v<Value>) {
    return fmt::format("{}", fmt::underlying(value));
  } else if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string> ||
                       requires { value.text(); }) {
    return fmt::format("{}", value);
  } else if constexpr (requires { value.stored; }) {
    return value.stored ? describe(*value) : "-";
  } else if constexpr (requires { value.has_value(); }) {
    return value ? describe(*value) : "-";
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    return std::visit(
        [](const auto& held) { return boost::core::demangle(typeid(held).name()) + describe(held); }, value);
  } else if constexpr (requires { value.first; }) {
    return describe(value.first) + ":" + describe(value.second);
  } else {
    std::vector<std::string> parts;
    const auto add = [&](const auto& part) { parts.push_back(describe(part)); };
    if constexpr (std::ranges::range<Value>) {
      std::ranges::for_each(value, add);
      return fmt::format("[{}]", fmt::join(parts, " "));
    } else {
      boost::pfr::for_each_field(value, add);
      return fmt::format("{{{}}}", fmt::join(parts, " "));
    }
  }
}

}  // namespace

void trace_request(std::size_t call, node_number node, bool is_with_the_last,
                   const request_with_options& sent) {
  if (!is_tracing()) return;
  const principal_ptr& by = sent.wishes.by;
  spdlog::debug("call {} goes to #{}{}: {}{}{}", call, fmt::underlying(node),
                is_with_the_last ? " with the last" : "", describe(sent.request),
                sent.wishes.is_brief ? ", in brief" : "", by ? ", by " + describe(*by) : "");
}

void trace_answer(std::size_t call, const answer& reply) {
  if (!is_tracing()) return;
  spdlog::debug("call {} is answered: {}", call,
                std::holds_alternative<metrics_text>(reply) || std::holds_alternative<journal_slice>(reply)
                    ? "at length"
                    : describe(reply));
}

void trace_commit(const observed_commit& commit) {
  if (!is_tracing()) return;
  for (const journal_change& change : commit.changes) {
    spdlog::debug("the ledger changes {}: {}", subject_named_by(change.told).value_or("a SKU"),
                  describe(change.told));
    for (const movement& moved : change.movements) {
      spdlog::debug("  {} of {} in {}, from {} to {}, {}", moved.quantity, moved.sku, moved.warehouse,
                    to_text(moved.source), to_text(moved.target), describe(moved.happened_at));
    }
  }
  if (commit.closed.before && commit.changes.empty()) {
    spdlog::debug("the books are closed up to {}, and archived up to {}", describe(commit.closed),
                  commit.archived);
  }
  if (commit.stock_levels)
    spdlog::debug("the commit leaves {} and {}", describe(*commit.stock_levels), describe(commit.stock));
}

}  // namespace holdfast::testing
