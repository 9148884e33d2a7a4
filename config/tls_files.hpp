#pragma once

#include <functional>

#include "holdfast/config/integrations.hpp"

namespace boost::asio::ssl {
class context;
}

namespace holdfast {

// Both throw `std::runtime_error`, naming the setting and the cause.

/// Hands the file that `setting` names to `use`.
void load_pem(std::string_view setting, const std::filesystem::path& file,
              const std::function<void(const std::string&)>& use);

/// `section` is where the settings `certificate` and `key` are.
void load_identity(boost::asio::ssl::context& tls, std::string_view section, const tls_identity& files);

}  // namespace holdfast
