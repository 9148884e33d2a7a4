#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace holdfast::http {

/// A request's target, decoded. Anything wrong throws `bad_request`.
class target {
public:
  explicit target(std::string_view encoded);

  [[nodiscard]] const std::vector<std::string>& segments() const { return segments_; }

  /// Refuses any parameter other than `known`.
  void allow(const std::vector<std::string_view>& known) const;

  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> one(std::string_view name) const;
  [[nodiscard]] std::optional<std::int64_t> whole(std::string_view name) const;

private:
  std::vector<std::string> segments_;
  std::vector<std::pair<std::string, std::string>> parameters_;
};

}  // namespace holdfast::http
