#include "holdfast/cli/http_client.hpp"

#include <cstdlib>
#include <stdexcept>

#include <boost/algorithm/string/trim.hpp>
#include <boost/json/parse.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <curl/curl.h>
#include <fmt/core.h>

#include "holdfast/config/proxy.hpp"
#include "holdfast/config/secret_text.hpp"

namespace holdfast::cli {
namespace {

constexpr long first_failure_status = 300;
constexpr long unauthorized_status = 401;

std::size_t collect(const char* bytes, std::size_t /*one*/, std::size_t count, std::string* text) {
  text->append(bytes, count);
  return count;
}

}  // namespace

client_login client_login::from_environment() {
  const std::optional<variable_text> given = secret_variable(std::getenv, "HOLDFAST_KEY");
  return {given ? given->text : "", boost::trim_copy(value_of(std::getenv, "HOLDFAST_CA"))};
}

void http_client::closer::operator()(void* handle) const {
  curl_easy_cleanup(handle);
}

http_client::http_client(std::string base_url, std::chrono::milliseconds timeout, client_login login)
    : base_url_(std::move(base_url)), timeout_(timeout), login_(std::move(login)), handle_(curl_easy_init()) {
  if (!handle_) throw std::runtime_error{"cannot start libcurl"};
  while (base_url_.ends_with('/')) base_url_.pop_back();
}

http_client::reply http_client::call(const std::string& method, const std::string& target,
                                     const std::string& body) {
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers{
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all};
  std::string text;
  CURL* curl = handle_.get();
  curl_easy_reset(curl);
  curl_easy_setopt(curl, CURLOPT_URL, (base_url_ + target).c_str());
  // A name in a path may be "." or "..".
  curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_NOPROXY, hosts_without_proxy().c_str());
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, timeout_.count());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method.c_str());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &text);
  if (!login_.key.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, login_.key.c_str());
  }
  if (!login_.ca.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, login_.ca.c_str());
  if (!body.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  }
  if (const CURLcode outcome = curl_easy_perform(curl); outcome != CURLE_OK) {
    throw std::runtime_error{fmt::format("no answer from {}: {}", base_url_, curl_easy_strerror(outcome))};
  }

  reply answered;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answered.status);
  boost::json::error_code malformed;
  answered.body = boost::json::parse(text, malformed);
  if (!answered.body.is_object()) {
    throw std::runtime_error{
        fmt::format("{} answered {} without JSON; is it a Holdfast node?", base_url_, answered.status)};
  }
  if (answered.status == unauthorized_status) {
    answered.body.get_object()["detail"] = login_.key.empty()
                                               ? "the node needs an access key; set HOLDFAST_KEY"
                                               : "the node does not know the key in HOLDFAST_KEY";
  }
  return answered;
}

boost::json::value http_client::require(const std::string& method, const std::string& target,
                                        const std::string& body) {
  reply answered = call(method, target, body);
  if (answered.status < first_failure_status) return std::move(answered.body);
  const boost::json::value* detail = answered.body.get_object().if_contains("detail");
  if (detail != nullptr && detail->is_string()) throw std::runtime_error{detail->get_string().c_str()};
  throw std::runtime_error{fmt::format("{} answered {}", base_url_, answered.status)};
}

std::string percent_encoded(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

}  // namespace holdfast::cli
