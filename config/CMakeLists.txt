holdfast_layer(config
  SOURCES endpoint.cpp fields.cpp load.cpp
  USES holdfast_domain
  PRIVATE tomlplusplus::tomlplusplus)
