#pragma once

#include <string>

#include <boost/json/object.hpp>

#include "holdfast/domain/commands/answers.hpp"

namespace holdfast {

/// An answer as the API shows it. A problem lacks its `status`.
[[nodiscard]] boost::json::object to_json(const answer& reply);

/// CloudEvents 1.0, in its JSON format.
[[nodiscard]] std::string to_cloud_event(const event& change);

}  // namespace holdfast
