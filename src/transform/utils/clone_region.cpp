#include "transform/utils/clone_region.h"

#include "ir/effects.h"

namespace hone {

bool canClone(const Function &fn, Block b) {
  if (fn.label(b))
    return false;
  for (Value inst : fn.body(b)) {
    if (!isDuplicable(fn, inst))
      return false;
    // No phi can join two tokens.
    if (fn.type(inst).isOpaque())
      for (Use use : fn.uses(inst))
        if (fn.block(use.user) != b)
          return false;
  }
  return true;
}

void RegionClone::substitute(Value original, Value value) {
  copier.map(original, value);
  substituted.insert(original);
}

void RegionClone::copyPhiOperands(Edge original) {
  Edge copy = (*this)[original];
  bool staysInside = fn.target(copy) != fn.target(original);
  for (Value phi : fn.phis(fn.target(original)))
    if (!staysInside || !substituted.contains(phi))
      fn.setIncomingValue(staysInside ? copier[phi] : phi, copy, copier[fn.incomingValue(phi, original)]);
}

/// Returns whether the copies have all their operands.
bool RegionClone::copyPhis(Block original) {
  bool copiedAny = false, hasAllEdges = true;
  for (Value phi : fn.phis(original))
    if (!substituted.contains(phi)) {
      copier.copyPhi(phi, copies[original]);
      copiedAny = true;
    }
  if (!copiedAny)
    return true;
  for (Edge e : fn.incoming(original)) {
    if (started.contains(fn.source(e)))
      copyPhiOperands(e);
    else
      hasAllEdges = false;
  }
  return hasAllEdges;
}

void RegionClone::copyEdges(Block original) {
  for (unsigned index = 0; index < fn.outgoing(original).size(); ++index) {
    Edge e = fn.outgoing(original)[index];
    Block target = fn.target(e);
    fn.setWeight(fn.addEdge(copies[original], (*this)[target]), fn.weight(e));
    if (!copies.contains(target) || started.contains(target))
      copyPhiOperands(e);
  }
}

void RegionClone::clone(ArrayRef<Block> region, bool fold) {
  for (Block b : region) {
    Block copy = copies[b] = fn.addBlock();
    fn.setName(copy, fn.name(b));
    fn.setLoopHints(copy, fn.loopHints(b));
    if (renewsScopes && fn.count(Op::ScopeDecl) != 0)
      for (Value inst : fn.body(b))
        if (fn.is(inst, Op::ScopeDecl))
          copier.renewScopes(inst);
  }
  for (Block b : region) {
    // `simplify` would draw wrong conclusions from a phi that lacks operands.
    fold &= copyPhis(b);
    started.insert(b);
    Block copy = copies[b];
    for (Value inst : fn.body(b)) {
      if (inst == fn.terminator(b))
        copier.copyTerminator(inst, copy);
      else
        copier.copy(inst, fn.terminator(copy), fold);
    }
    copyEdges(b);
  }
}

void RegionClone::enterBy(Edge e) {
  SmallVector<std::pair<Value, Value>, 8> arriving;
  for (Value phi : fn.phis(fn.target(e)))
    if (!substituted.contains(phi))
      arriving.emplace_back(copier[phi], fn.incomingValue(phi, e));
  fn.redirect(e, (*this)[fn.target(e)]);
  for (auto [phi, value] : arriving)
    fn.setIncomingValue(phi, e, value);
}

} // namespace hone
