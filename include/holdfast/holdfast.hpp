#pragma once

// All that a program needs to embed a node. Link holdfast::holdfast.

#include "holdfast/cluster/node.hpp"
#include "holdfast/compatibility.hpp"
#include "holdfast/config/load.hpp"
#include "holdfast/gateway/listeners.hpp"
