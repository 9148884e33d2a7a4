#include "simulator/judge/attempt.hpp"

namespace holdfast::testing {
namespace {

struct subject_namer {
  using result = std::optional<std::string>;

  result operator()(const definition_key& key) const {
    const char* kind = std::array{"warehouse", "kit", "sale"}.at(static_cast<std::size_t>(key.kind));
    return fmt::format("the {} {}{}{}", kind, key.name, key.id.text().empty() ? "" : " under ", key.id);
  }

  result operator()(const list_reservation_events& /*query*/) const { return std::nullopt; }

  result operator()(const auto& other) const {
    if constexpr (requires { other.key().kind; }) {
      return (*this)(other.key());
    } else if constexpr (requires { change_id{other.id}; }) {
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

std::optional<std::string> subject_named_by(const event& told) {
  return std::visit(subject_namer{}, told.subject);
}

}  // namespace holdfast::testing
