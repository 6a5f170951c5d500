#include "transform/utils/ssa_repair.h"

#include "llvm/ADT/Sequence.h"

namespace hone {

Value SsaRepair::atEnd(Block b) {
  Value definition = known.lookup(b).definition;
  return definition ? definition : atStart(b);
}

Value SsaRepair::atStart(Block b) {
  candidates.assign(1, {});
  operands.clear();
  if (Value answer = entering(b).value)
    return answer;
  gatherCandidates();
  // The candidates that were found last lie nearest to the definitions, and go first.
  auto pending = llvm::to_vector<16>(llvm::seq<uint32_t>(1, candidates.size()));
  while (!pending.empty())
    examine(pending.pop_back_val(), pending);
  materialize();
  return known[b].entering;
}

void SsaRepair::rewrite(Use use) {
  Block b = fn.blockOfUse(use);
  Value definition = known.lookup(b).definition;
  bool seesEnd =
      fn.is(use.user, Op::Phi) || (fn.block(definition) == b && fn.comesBefore(definition, use.user));
  fn.setOperand(use.user, use.index, seesEnd ? atEnd(b) : atStart(b));
}

SsaRepair::Source SsaRepair::entering(Block b) {
  BlockState &state = known[b];
  if (state.entering)
    return {state.entering};
  if (!state.candidate) {
    state.candidate = candidates.size();
    candidates.push_back({.block = b, .standsFor = {{}, state.candidate}});
  }
  return {{}, state.candidate};
}

void SsaRepair::gatherCandidates() {
  for (uint32_t index = 1; index < candidates.size(); ++index) {
    candidates[index].cursor = operands.size();
    for (Edge e : fn.incoming(candidates[index].block)) {
      Value definition = known.lookup(fn.source(e)).definition;
      operands.push_back(definition ? Source{definition} : entering(fn.source(e)));
    }
    candidates[index].end = operands.size();
  }
}

SsaRepair::Source SsaRepair::resolve(Source source) {
  Source root = source;
  while (root.candidate && candidates[root.candidate].standsFor != root)
    root = candidates[root.candidate].standsFor;
  while (source != root)
    source = std::exchange(candidates[source.candidate].standsFor, root);
  return root;
}

/// Resolves the candidate if all its operands agree. Otherwise it watches two that differ, since it stays a
/// true merge as long as they do.
void SsaRepair::examine(uint32_t index, SmallVectorImpl<uint32_t> &pending) {
  Candidate &candidate = candidates[index];
  const Source self = {{}, index}, none;
  if (candidate.standsFor != self)
    return;
  Source agreed = resolve(candidate.agreed);
  if (agreed == self)
    agreed = none;
  for (; candidate.cursor != candidate.end; ++candidate.cursor) {
    Source operand = resolve(operands[candidate.cursor]);
    if (operand == self || operand == agreed)
      continue;
    if (agreed != none) {
      candidate.agreed = agreed;
      for (uint32_t watched : {agreed.candidate, operand.candidate})
        if (watched && !llvm::is_contained(ArrayRef(candidates[watched].watchers).take_back(), index))
          candidates[watched].watchers.push_back(index);
      return;
    }
    agreed = operand;
  }
  candidate.standsFor = agreed == none ? Source{fn.undef(type)} : agreed;
  llvm::append_range(pending, candidate.watchers);
}

void SsaRepair::materialize() {
  size_t firstNew = phis.size();
  for (Candidate &candidate : llvm::drop_begin(candidates))
    if (candidate.cursor != candidate.end)
      candidate.standsFor = {phis.emplace_back(fn.addPhi(candidate.block, type))};
  for (const Candidate &candidate : llvm::drop_begin(candidates))
    known[candidate.block].entering = resolve(candidate.standsFor).value;
  for (Value phi : llvm::drop_begin(phis, firstNew)) {
    for (Edge e : fn.incoming(fn.block(phi))) {
      BlockState source = known.lookup(fn.source(e));
      fn.setIncomingValue(phi, e, source.definition ? source.definition : source.entering);
    }
  }
}

} // namespace hone
