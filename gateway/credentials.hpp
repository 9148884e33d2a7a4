#pragma once

#include "holdfast/config/settings.hpp"
#include "holdfast/gateway/keyring.hpp"

namespace holdfast {

class tls_context;

/// All by which the listeners know their callers, and callers know the listeners. A reload replaces it as a
/// whole.
struct credentials {
  keyring keys;
  std::vector<callback_settings> callbacks;
  /// Null without TLS.
  std::shared_ptr<tls_context> tls;
  /// The HTTP listener's host, as the settings spell it.
  std::string host;
};

}  // namespace holdfast
