holdfast_layer(messages
  SOURCES client.cpp links.cpp
  USES holdfast_domain ${CAF_CORE_LIBRARY} Threads::Threads)
