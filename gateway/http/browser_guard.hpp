#pragma once

#include "holdfast/gateway/http/exchange.hpp"

namespace holdfast::http {

/// A node without keys trusts whatever runs on its machine, but a browser there also runs strangers' pages.
/// Throws `bad_request` if the request may be one of theirs. `own_host` is what the settings call the
/// listener.
void refuse_foreign_pages(const request& incoming, std::string_view own_host);

/// A page cannot send this type to another site without asking first, and the listener never says yes.
[[nodiscard]] bool is_json(header_value content_type);

}  // namespace holdfast::http
