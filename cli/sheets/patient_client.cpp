#include "holdfast/cli/sheets/patient_client.hpp"

#include <algorithm>
#include <thread>

#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {
namespace {

/// Longer than a cluster takes to replace a node.
constexpr std::chrono::seconds patience{60};
constexpr std::chrono::milliseconds retry_pause_max{1'000};

std::string trouble_in(const cli::http_client::reply& answered) {
  return fmt::format("the node answered {}: {}", answered.status, text_field(answered.body, "detail"));
}

}  // namespace

void retry_pace::pause(std::string_view trouble) {
  if (std::chrono::steady_clock::now() - started_ > patience)
    give_up("gave up after {} s: {}", patience.count(), printable(trouble));
  std::this_thread::sleep_for(pause_);
  pause_ = std::min(2 * pause_, retry_pause_max);
}

boost::json::value patient_client::ask(const std::string& method, const std::string& target,
                                       const std::string& body) {
  return body_of(insist(method, target, body));
}

cli::http_client::reply patient_client::insist(const std::string& method, const std::string& target,
                                               const std::string& body) {
  for (retry_pace pace;;) {
    cli::http_client::reply answered;
    try {
      answered = node_.call(method, target, body);
    } catch (const std::runtime_error& silence) {
      if (!is_known_) throw;
      pace.pause(silence.what());
      continue;
    }
    is_known_ = true;
    if (answered.status != 429 && answered.status != 503) return answered;
    pace.pause(trouble_in(answered));
  }
}

boost::json::value body_of(cli::http_client::reply answered) {
  if (answered.status / 100 != 2) give_up("{}", printable(trouble_in(answered)));
  return std::move(answered.body);
}

std::string_view text_field(const boost::json::value& item, std::string_view field) {
  const boost::json::value* found = item.as_object().if_contains(field);
  return found != nullptr && found->is_string() ? found->get_string() : std::string_view{};
}

}  // namespace holdfast::sheets
