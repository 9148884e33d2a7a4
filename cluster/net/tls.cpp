#include "holdfast/cluster/net/tls.hpp"

#include <stdexcept>

#include <openssl/x509v3.h>

namespace holdfast::net {

std::optional<boost::asio::ssl::context> mutual_tls(const peer_settings& files) {
  namespace ssl = boost::asio::ssl;
  if (files.ca.empty() && files.certificate.empty() && files.key.empty()) return std::nullopt;

  ssl::context tls{ssl::context::tlsv13};
  // OpenSSL would otherwise ask the terminal for the password of a key that has one.
  tls.set_password_callback(
      [](std::size_t /*length*/, ssl::context::password_purpose /*use*/) { return ""; });
  const auto load = [](const char* setting, const std::filesystem::path& file, const auto& use) {
    if (file.empty()) throw std::runtime_error{fmt::format("mutual TLS needs {} too", setting)};
    try {
      static_cast<void>(file_size(file));
      use(file.string());
    } catch (const std::filesystem::filesystem_error& failure) {
      throw std::runtime_error{
          fmt::format("cannot read {} as {}: {}", file.string(), setting, failure.code().message())};
    } catch (const boost::system::system_error& failure) {
      throw std::runtime_error{
          fmt::format("cannot use {} as {}: {}", file.string(), setting, failure.code().message())};
    }
  };
  load("peers.ca", files.ca, [&](const std::string& file) { tls.load_verify_file(file); });
  load("peers.certificate", files.certificate,
       [&](const std::string& file) { tls.use_certificate_chain_file(file); });
  load("peers.key", files.key,
       [&](const std::string& file) { tls.use_private_key_file(file, ssl::context::pem); });
  if (SSL_CTX_check_private_key(tls.native_handle()) != 1)
    throw std::runtime_error{"peers.key is not the key of peers.certificate"};
  tls.set_verify_mode(ssl::verify_peer | ssl::verify_fail_if_no_peer_cert);
  return tls;
}

bool is_certified_for(boost::asio::ssl::context& tls, const std::string& host) {
  X509* own = SSL_CTX_get0_certificate(tls.native_handle());
  return X509_check_ip_asc(own, host.c_str(), 0) == 1 ||
         X509_check_host(own, host.c_str(), 0, 0, nullptr) == 1;
}

}  // namespace holdfast::net
