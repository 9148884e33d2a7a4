#include "holdfast/publisher/webhooks/signed_post.hpp"

#include <algorithm>
#include <ctime>

#include "holdfast/config/proxy.hpp"

namespace holdfast {
namespace {

std::size_t discard(const char* /*bytes*/, std::size_t /*one*/, std::size_t count, void* /*context*/) {
  return count;
}

}  // namespace

signed_post::signed_post(CURLM* transfers, const webhook_settings& hook, const std::string& id,
                         const std::string& body)
    : transfers_(transfers) {
  if (!transfer_) throw std::bad_alloc{};
  const std::int64_t now = std::time(nullptr);
  for (const std::string& header :
       {"Content-Type: " + hook.content_type, std::string{"Expect:"}, "webhook-id: " + id,
        fmt::format("webhook-timestamp: {}", now), "webhook-signature: " + hook.secret.sign(id, now, body)}) {
    headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
  }
  CURL* curl = transfer_.get();
  curl_easy_setopt(curl, CURLOPT_URL, hook.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 0L);
  curl_easy_setopt(curl, CURLOPT_NOPROXY, hosts_without_proxy().c_str());
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, hook.timeout.count());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "Holdfast");
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers_.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
  if (!hook.ca.empty()) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, hook.ca.c_str());
    curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
  }
  curl_multi_add_handle(transfers_, curl);
}

signed_post::~signed_post() {
  curl_multi_remove_handle(transfers_, transfer_.get());
}

std::optional<std::string> signed_post::failure(CURLcode outcome) const {
  if (outcome != CURLE_OK) return curl_easy_strerror(outcome);
  long status = 0;
  curl_easy_getinfo(transfer_.get(), CURLINFO_RESPONSE_CODE, &status);
  if (status / 100 == 2) return std::nullopt;
  return fmt::format("it answered {}{}", status, status / 100 == 3 ? ", and redirects are not followed" : "");
}

millis signed_post::wait_asked() const {
  constexpr curl_off_t seconds_max = 600;
  curl_off_t seconds = 0;
  curl_easy_getinfo(transfer_.get(), CURLINFO_RETRY_AFTER, &seconds);
  return std::chrono::seconds{std::clamp<curl_off_t>(seconds, 0, seconds_max)};
}

}  // namespace holdfast
