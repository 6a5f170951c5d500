#include "analysis/call_graph.h"

#include "ir/function.h"

namespace hone {
namespace {

/// The nodes are the indices of `graph`'s lists, from `firstNode` on.
Lists<GlobalId> findComponents(const Lists<GlobalId> &graph, uint32_t firstNode) {
  struct Visit {
    GlobalId node;
    uint32_t height; ///< Of `open`, with the node on top.
    uint32_t nextEdge = 0;
  };
  constexpr uint32_t Unseen = 0, Assigned = ~0U;
  // For a node in `open`: the least height that it is known to reach.
  std::vector<uint32_t> lowest(graph.size(), Unseen);
  SmallVector<GlobalId> open;
  SmallVector<Visit> path;
  auto enter = [&](GlobalId node) {
    open.push_back(node);
    lowest[node.index] = open.size();
    path.push_back({node, lowest[node.index]});
  };

  Lists<GlobalId> components;
  for (uint32_t root = firstNode; root < graph.size(); ++root) {
    if (lowest[root] == Unseen)
      enter(GlobalId(root));
    while (!path.empty()) {
      Visit &visit = path.back();
      uint32_t &low = lowest[visit.node.index];
      if (ArrayRef<GlobalId> edges = graph[visit.node.index]; visit.nextEdge < edges.size()) {
        GlobalId next = edges[visit.nextEdge];
        if (lowest[next.index] == Unseen) {
          enter(next); // The edge is looked at again on the way back.
        } else {
          low = std::min(low, lowest[next.index]);
          ++visit.nextEdge;
        }
        continue;
      }
      if (low == visit.height) {
        auto members = llvm::MutableArrayRef(open).drop_front(visit.height - 1);
        llvm::sort(members);
        components.add(members);
        for (GlobalId member : members)
          lowest[member.index] = Assigned;
        open.truncate(visit.height - 1);
      }
      path.pop_back();
    }
  }
  return components;
}

} // namespace

Lists<GlobalId> referenceGraph(const Module &module) {
  Lists<GlobalId> graph;
  graph.add({});
  SmallVector<GlobalId, 32> named;
  for (GlobalId id : module.globals.ids()) {
    named.clear();
    if (!module.globals[id].erased)
      module.collectReferences(id, named);
    llvm::sort(named);
    named.erase(llvm::unique(named), named.end());
    graph.add(named);
  }
  return graph;
}

Lists<GlobalId> referenceComponents(const Lists<GlobalId> &references) {
  return findComponents(references, 1);
}

Lists<GlobalId> callComponents(const Module &module, ArrayRef<GlobalId> functions) {
  Lists<GlobalId> components;
  if (functions.size() == 1) {
    components.add(functions);
    return components;
  }
  // This graph's nodes are positions in `functions`.
  Lists<GlobalId> graph;
  SmallVector<GlobalId, 32> list;
  for (GlobalId caller : functions) {
    const Function &fn = *module.globals[caller].body;
    list.clear();
    for (Block b : fn.blocks())
      for (Value inst : fn.body(b))
        if (GlobalId callee = isCall(fn.op(inst)) ? fn.directCallee(inst) : GlobalId())
          if (const auto *at = llvm::lower_bound(functions, callee); at != functions.end() && *at == callee)
            list.emplace_back(at - functions.begin());
    graph.add(list);
  }
  Lists<GlobalId> positions = findComponents(graph, 0);
  for (uint32_t component = 0; component < positions.size(); ++component) {
    list.clear();
    for (GlobalId position : positions[component])
      list.push_back(functions[position.index]);
    components.add(list);
  }
  return components;
}

} // namespace hone
