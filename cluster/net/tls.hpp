#pragma once

#include <optional>

#include <boost/asio/ssl/context.hpp>

#include "holdfast/config/settings.hpp"

namespace holdfast::net {

/// TLS 1.3 in which both ends must show a certificate of the cluster's CA, and no other CA counts. Absent if
/// the settings name no files. Throws `std::runtime_error` if they cannot be used.
[[nodiscard]] std::optional<boost::asio::ssl::context> mutual_tls(const peer_settings& files);

/// Whether the node's own certificate is good for `host`, as those who dial it will demand.
[[nodiscard]] bool is_certified_for(boost::asio::ssl::context& tls, const std::string& host);

}  // namespace holdfast::net
