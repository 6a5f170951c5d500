// Who names and who calls whom, and the strongly connected components of those graphs, found as in Tarjan,
// "Depth-first search and linear graph algorithms" (1972).
#pragma once

#include "ir/module.h"

namespace hone {

/// A list of lists, stored end to end.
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

/// For each global's index, the globals that it names, sorted and each once. Erased globals name nothing.
Lists<GlobalId> referenceGraph(const Module &module);

/// The components of `referenceGraph`, each after all that it reaches, and with its members sorted.
Lists<GlobalId> referenceComponents(const Lists<GlobalId> &references);

/// The components, in the same order, of the direct calls among `functions`, which are sorted and have
/// bodies.
Lists<GlobalId> callComponents(const Module &module, ArrayRef<GlobalId> functions);

} // namespace hone
