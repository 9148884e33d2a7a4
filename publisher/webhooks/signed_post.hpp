#pragma once

#include <memory>
#include <optional>
#include <string>

#include <curl/curl.h>

#include "holdfast/config/integrations.hpp"

namespace holdfast {

/// One try at delivering one message, as a transfer of `transfers`. Destroying it gives the try up.
class signed_post {
public:
  /// `body` must outlive this.
  signed_post(CURLM* transfers, const webhook_settings& hook, const std::string& id, const std::string& body);
  signed_post(const signed_post&) = delete;
  signed_post& operator=(const signed_post&) = delete;
  ~signed_post();

  [[nodiscard]] bool is(CURL* transfer) const { return transfer == transfer_.get(); }

  /// Why the finished try does not count as a delivery, in words that never hold the URL.
  [[nodiscard]] std::optional<std::string> failure(CURLcode outcome) const;

  /// What the receiver's `Retry-After` asked for.
  [[nodiscard]] millis wait_asked() const;

private:
  CURLM* transfers_;
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> transfer_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace holdfast
