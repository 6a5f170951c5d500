// Who names and who calls whom, and the strongly connected components of those graphs, found as in Tarjan,
// "Depth-first search and linear graph algorithms" (1972).
#pragma once

#include "ir/module.h"
#include "support/lists.h"

namespace hone {

/// For each global's index, the globals that it names, sorted and each once. Erased globals name nothing.
Lists<GlobalId> referenceGraph(const Module &module);

/// The components of `referenceGraph`, each after all that it reaches, and with its members sorted.
Lists<GlobalId> referenceComponents(const Lists<GlobalId> &references);

/// The same for the graph of direct calls among `functions`, which are sorted and have bodies.
Lists<GlobalId> callComponents(const Module &module, ArrayRef<GlobalId> functions);

} // namespace hone
