holdfast_layer(messages
  SOURCES client.cpp links.cpp
  USES holdfast_persistence ${CAF_CORE_LIBRARY} Threads::Threads)
