// An input is a line each for the method, the target and a header's value, and then the body.

#include <ctime>

#include <boost/json/parse.hpp>

#include "holdfast/base/ensure.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/gateway/http/render.hpp"
#include "holdfast/gateway/http/routes.hpp"

namespace holdfast {
namespace {

std::string_view take_line(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

void check_refusal(const http::response& refused) {
  boost::json::error_code fault;
  ensure(boost::json::parse(refused.body, fault).is_object(), "a refusal is JSON, in UTF-8");
}

void try_input(std::string_view input) {
  static const signing_secret secret = signing_secret::parse("whsec_ZnV6eg==").value();
  static const credentials access{keyring{{}}, {{"pay", secret}}};

  http::request incoming{
      .method = take_line(input), .target = take_line(input), .content_type = "application/json"};
  const std::string_view header = take_line(input);
  incoming.body = input;
  incoming.idempotency_key = incoming.webhook_id = header;
  if (header.starts_with("host ")) incoming.host = incoming.origin = header.substr(header.find(' ') + 1);
  const std::int64_t now = std::time(nullptr);
  const std::string timestamp = std::to_string(now);
  const std::string signature =
      incoming.target.starts_with("/v1/callbacks") ? secret.sign(header, now, input) : "";
  incoming.webhook_timestamp = timestamp;
  incoming.webhook_signature = signature;

  http::routed way = http::route(incoming, access);
  if (const auto* at_once = std::get_if<http::response>(&way)) {
    if (at_once->refused) check_refusal(*at_once);
    return;
  }
  command& request = std::get<http::node_call>(way).request;
  if (const std::optional<problem> refused = normalise(request))
    return check_refusal(http::render_problem(*refused));
  ensure(!normalise(request), "a command that has passed passes again");
}

}  // namespace
}  // namespace holdfast

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  holdfast::try_input({bytes, size});
  return 0;
}
