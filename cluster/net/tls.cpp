#include "holdfast/cluster/net/tls.hpp"

#include <openssl/x509v3.h>

#include "holdfast/config/tls_files.hpp"

namespace holdfast::net {

std::optional<boost::asio::ssl::context> mutual_tls(const peer_settings& files) {
  namespace ssl = boost::asio::ssl;
  if (files.ca.empty() && !files.identity.is_set()) return std::nullopt;

  ssl::context tls{ssl::context::tlsv13};
  load_pem("peers.ca", files.ca, [&](const std::string& file) { tls.load_verify_file(file); });
  load_identity(tls, "peers", files.identity);
  tls.set_verify_mode(ssl::verify_peer | ssl::verify_fail_if_no_peer_cert);
  return tls;
}

bool is_certified_for(boost::asio::ssl::context& tls, const std::string& host) {
  X509* own = SSL_CTX_get0_certificate(tls.native_handle());
  return X509_check_ip_asc(own, host.c_str(), 0) == 1 ||
         X509_check_host(own, host.c_str(), 0, 0, nullptr) == 1;
}

}  // namespace holdfast::net
