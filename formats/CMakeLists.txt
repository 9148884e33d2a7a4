holdfast_layer(formats
  SOURCES base64.cpp cursors.cpp json.cpp secrets.cpp
  USES holdfast_domain Boost::json
  PRIVATE OpenSSL::Crypto)
