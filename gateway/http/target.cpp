#include "holdfast/gateway/http/target.hpp"

#include <algorithm>

#include <boost/url/parse.hpp>

#include "holdfast/base/numbers.hpp"
#include "holdfast/gateway/bad_request.hpp"

namespace holdfast::http {

target::target(std::string_view encoded) {
  namespace urls = boost::urls;
  const auto url =
      encoded.starts_with('/') ? urls::parse_origin_form(encoded) : urls::parse_absolute_uri(encoded);
  if (!url) reject("{} is no valid URL; percent-encode the names in it", excerpt(encoded));
  for (const urls::pct_string_view segment : url->encoded_segments()) segments_.push_back(segment.decode());

  // As in forms, and as most clients' libraries write a query.
  urls::encoding_opts plus_is_space;
  plus_is_space.space_as_plus = true;
  for (const urls::param_pct_view& parameter : url->encoded_params()) {
    if (parameter.key.empty() && !parameter.has_value) continue;
    parameters_.emplace_back(parameter.key.decode(plus_is_space), parameter.value.decode(plus_is_space));
  }
}

void target::allow(const std::vector<std::string_view>& known) const {
  for (const auto& [name, value] : parameters_) {
    if (std::ranges::find(known, name) != known.end()) continue;
    if (known.empty()) reject("unknown parameter {}; this route takes none", excerpt(name));
    reject("unknown parameter {}; this route takes {}", excerpt(name), fmt::join(known, ", "));
  }
}

std::vector<std::string> target::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : parameters_) {
    if (key == name) values.push_back(value);
  }
  return values;
}

std::optional<std::string> target::one(std::string_view name) const {
  std::vector<std::string> values = all(name);
  if (values.size() > 1) reject("the parameter {} appears twice", name);
  return values.empty() ? std::nullopt : std::optional{std::move(values.front())};
}

std::optional<std::int64_t> target::whole(std::string_view name) const {
  const std::optional<std::string> text = one(name);
  if (!text) return std::nullopt;
  const auto value = parse_whole_number(*text);
  if (!value || *value < 0) reject("{} must be a whole number, not {}", name, excerpt(*text));
  return value;
}

}  // namespace holdfast::http
