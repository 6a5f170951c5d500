#include "transform/utils/copier.h"

#include "simplify/simplify.h"

namespace hone {

/// Along a chain of wrappers, locations and records would pile up without any code. What is inlined deeper
/// than this belongs to the call at that depth, and has no variables.
constexpr unsigned MaxInlinedDepth = 128;
/// How many of the records before one instruction are copied.
constexpr unsigned MaxCopiedRecords = 1024;

Copier::Copier(const Function &callee, Function &caller, Value call)
    : from(callee), to(caller), callLoc(caller.loc(call)), calleeValues(callee.valueLimit()) {
  assert(isInlining());
  if (callLoc)
    sites[InlineSite()] = {to.addInlineSite(callLoc)};
}

void Copier::map(Value original, Value copy) {
  (isInlining() ? calleeValues[original.index] : ownValues[original]) = copy;
}

Value Copier::operator[](Value original) {
  if (!isInlining())
    return ownValues.lookup_or(original, original);
  Value &copy = calleeValues[original.index];
  if (!copy && from.isConstant(original))
    copy = to.copyConstant(from, original);
  return copy;
}

Copier::SiteCopy Copier::translate(InlineSite site) {
  SmallVector<InlineSite, 8> chain;
  for (; !sites.contains(site); site = from.callLoc(site).inlinedAt())
    chain.push_back(site);
  SiteCopy outer = sites[site];
  for (InlineSite inner : llvm::reverse(chain))
    outer = sites[inner] = {to.addInlineSite(from.callLoc(inner).withInlinedAt(outer.site)), outer.depth + 1};
  return outer;
}

bool Copier::isInlinedTooDeep(DebugLoc loc) {
  return isInlining() && loc.inlinedAt() && translate(loc.inlinedAt()).depth >= MaxInlinedDepth;
}

DebugLoc Copier::translate(DebugLoc loc) {
  if (!isInlining())
    return loc;
  if (!callLoc || !from.global().hasDebugInfo)
    return callLoc;
  if (!loc)
    return loc;
  SiteCopy copy = translate(loc.inlinedAt());
  for (; copy.depth >= MaxInlinedDepth; copy = translate(loc.inlinedAt()))
    loc = from.callLoc(loc.inlinedAt());
  return loc.withInlinedAt(copy.site);
}

void Copier::renewScopes(Value declaration) {
  for (Scope scope : from.scopes(declaration).in)
    scopes[scope] = to.addScope(from.domain(scope));
  scopeLists.clear();
}

Scope Copier::translate(Scope scope) {
  if (!isInlining())
    return scopes.lookup_or(scope, scope);
  Scope &copy = scopes[scope];
  if (!copy) {
    ScopeDomain &domain = domains[from.domain(scope)];
    if (!domain)
      domain = to.addScopeDomain();
    copy = to.addScope(domain);
  }
  return copy;
}

ScopesId Copier::translateScopes(Value original) {
  ScopesId id = from.scopesId(original);
  if (!id || (!isInlining() && scopes.empty()))
    return id;
  ScopesId &copy = scopeLists[id];
  if (!copy) {
    Scopes lists = from.scopes(original);
    for (auto *list : {&lists.in, &lists.notIn}) {
      for (Scope &scope : *list)
        scope = translate(scope);
      llvm::sort(*list);
    }
    copy = to.addScopes(std::move(lists));
  }
  return copy;
}

void Copier::translateOperands(Value original) {
  operands.assign(from.operands(original));
  for (Value &operand : operands)
    operand = (*this)[operand];
}

void Copier::copyAttachments(Value original, Value copy) {
  to.setLoc(copy, translate(from.loc(original)));
  to.setNotes(copy, from.notesId(original));
  to.setScopes(copy, translateScopes(original));
  to.setName(copy, from.name(original));
  if (std::optional<float> chance = from.chance(original))
    to.setChance(copy, *chance);
}

void Copier::copyRecords(Value original, Value before) {
  if (isInlining() && (!callLoc || !from.global().hasDebugInfo))
    return;
  unsigned copied = 0;
  for (RecordId id = from.firstRecord(original); id && copied < MaxCopiedRecords; id = from.nextRecord(id)) {
    if (!from.record(id).variable || isInlinedTooDeep(from.record(id).loc))
      continue;
    ++copied;
    DebugRecord record = from.resolvedRecord(id);
    record.loc = translate(record.loc);
    for (Value &operand : record.operands)
      operand = (*this)[operand];
    to.addRecord(std::move(record), before);
  }
}

Value Copier::copy(Value inst, Value before, bool fold) {
  Operation operation = from.operation(inst);
  translateOperands(inst);
  Value result = fold && isPure(operation.op) ? simplify(to, operation, operands) : Value();
  if (!result) {
    before = result = to.insert(operation, operands, before);
    copyAttachments(inst, result);
  }
  map(inst, result);
  copyRecords(inst, before);
  return result;
}

Value Copier::copyPhi(Value phi, Block into) {
  Value result = to.addPhi(into, from.type(phi));
  to.setFlags(result, from.flags(phi));
  copyAttachments(phi, result);
  map(phi, result);
  return result;
}

Value Copier::copyTerminator(Value terminator, Block into) {
  translateOperands(terminator);
  to.setTerminator(into, from.operation(terminator), operands);
  Value result = to.terminator(into);
  copyAttachments(terminator, result);
  map(terminator, result);
  copyRecords(terminator, result);
  return result;
}

} // namespace hone
