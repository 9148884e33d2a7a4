holdfast_layer(cluster
  SOURCES local_links.cpp node.cpp thread_worker.cpp
  USES holdfast_actors
  PRIVATE holdfast_sqlite)

# What a program links to embed a node.
add_library(holdfast::holdfast ALIAS holdfast_cluster)
