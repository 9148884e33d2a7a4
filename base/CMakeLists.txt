holdfast_layer(base
  SOURCES ensure.cpp numbers.cpp rate_limit.cpp time.cpp
  USES Boost::headers fmt::fmt tl::expected)
