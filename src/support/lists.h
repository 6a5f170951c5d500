// A list of lists, stored end to end, for graphs that are built once.
#pragma once

#include "support/id.h"

namespace hone {

template <typename T> class Lists {
public:
  void add(ArrayRef<T> list) {
    items.append(list.begin(), list.end());
    bounds.push_back(items.size());
  }
  uint32_t size() const { return bounds.size() - 1; }
  ArrayRef<T> operator[](uint32_t index) const {
    return ArrayRef(items).slice(bounds[index], bounds[index + 1] - bounds[index]);
  }

private:
  SmallVector<T, 4> items;
  SmallVector<uint32_t, 4> bounds = {0};
};

} // namespace hone
