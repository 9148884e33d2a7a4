holdfast_layer(messages
  SOURCES links.cpp
  USES holdfast_domain ${CAF_CORE_LIBRARY} Threads::Threads)
