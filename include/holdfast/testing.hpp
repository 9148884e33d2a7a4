#pragma once

// All that a test needs to make nodes fail. Link holdfast::testing.

#include "holdfast/compatibility.hpp"
#include "holdfast/testing/simulated_cluster.hpp"
