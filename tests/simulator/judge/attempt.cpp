#include "simulator/judge/attempt.hpp"

#include "holdfast/base/overloaded.hpp"

namespace holdfast::testing {
namespace {

struct subject_namer {
  using result = std::optional<std::string>;

  result operator()(const sale_name& name) const { return fmt::format("the sale {}", name); }
  result operator()(const put_sale& request) const { return (*this)(request.rules.name); }
  result operator()(const delete_sale& request) const { return (*this)(request.name); }

  result operator()(const auto& other) const {
    if constexpr (requires { change_id{other.id}; }) {
      return fmt::format("the stock call {} of {}", other.id, other.sku);
    } else if constexpr (requires { other.id; }) {
      return fmt::format("the reservation {}", other.id);
    } else {
      return std::nullopt;
    }
  }
};

}  // namespace

std::optional<std::string> subject_named_by(const command& request) {
  return std::visit(subject_namer{}, request);
}

std::optional<std::string> subject_named_by(const ledger_change& change) {
  return std::visit(
      overloaded{[](const journal_change& each) { return std::visit(subject_namer{}, each.told.subject); },
                 [](const sale_change& each) { return subject_namer{}(each.name); }},
      change);
}

}  // namespace holdfast::testing
