// Paddle's API for custom operators, as header-only C++17 over paddle_lite_mini.h.
//
// What lies in plm/ is reached through this file, and the namespace paddle::plm is private.
#pragma once

#include <paddle_lite_mini.h>

// Operators use these without including them, since Paddle's header does.
#include <algorithm>
#include <any>
#include <array>
#include <atomic>
#include <cassert>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <dlfcn.h>
#include <forward_list>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <list>
#include <map>
#include <mutex>
#include <numeric>
#include <set>
#include <thread>
#include <typeindex>
#include <unordered_map>
#include <unordered_set>
#include <variant>

#include "plm/dispatch.h"
#include "plm/enforce.h"
#include "plm/exports.h"
#include "plm/macros.h"
#include "plm/methods.h"
#include "plm/module.h"
