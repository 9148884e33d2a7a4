holdfast_layer(formats
  SOURCES cursors.cpp json.cpp secrets.cpp
  USES holdfast_domain Boost::json
  PRIVATE OpenSSL::Crypto)
