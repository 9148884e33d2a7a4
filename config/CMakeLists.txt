holdfast_layer(config
  SOURCES endpoint.cpp fields.cpp integrations.cpp lists.cpp load.cpp proxy.cpp secret_text.cpp tls_files.cpp
          toml_file.cpp
  USES holdfast_formats
  PRIVATE Boost::url OpenSSL::SSL tomlplusplus::tomlplusplus)
