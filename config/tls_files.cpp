#include "holdfast/config/tls_files.hpp"

#include <stdexcept>
#include <utility>

#include <boost/asio/ssl/context.hpp>

namespace holdfast {

void load_pem(std::string_view setting, const std::filesystem::path& file,
              const std::function<void(const std::string&)>& use) {
  if (file.empty()) throw std::runtime_error{fmt::format("TLS needs {} too", setting)};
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
}

void load_identity(boost::asio::ssl::context& tls, std::string_view section, const tls_identity& files) {
  using boost::asio::ssl::context;
  // OpenSSL would otherwise ask the terminal for the password of a key that has one.
  tls.set_password_callback([](std::size_t /*length*/, context::password_purpose /*use*/) { return ""; });
  load_pem(fmt::format("{}.certificate", section), files.certificate,
           [&](const std::string& file) { tls.use_certificate_chain_file(file); });
  load_pem(fmt::format("{}.key", section), files.key,
           [&](const std::string& file) { tls.use_private_key_file(file, context::pem); });
  if (SSL_CTX_check_private_key(tls.native_handle()) != 1)
    throw std::runtime_error{fmt::format("{0}.key is not the key of {0}.certificate", section)};
}

}  // namespace holdfast
