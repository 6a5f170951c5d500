#pragma once
#include "ir/function.h"
namespace hone {
inline Value combine(Function &, Value) { return {}; }
}
