// Builds inlined-at chains, variable records and loop ids.
#include "bridge/export.h"
#include "bridge/vocabulary.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugProgramInstruction.h"

namespace hone {

using llvm::DIExpression;
using llvm::DILocation;

namespace {

/// Each inlining needs a node of its own, even if another has the same line and column.
DILocation *distinctCall(const DILocation *call, DILocation *inlinedAt, bool hasLine) {
  return DILocation::getDistinct(call->getContext(), hasLine ? call->getLine() : 0,
                                 hasLine ? call->getColumn() : 0, call->getScope(), inlinedAt);
}

/// Narrows `expression` to the record's bits. Null if they lie outside it, or if it cannot be split.
DIExpression *withFragment(DIExpression *expression, const llvm::DILocalVariable &variable,
                           const DebugRecord &record) {
  auto outer = expression->getFragmentInfo();
  std::optional<uint64_t> whole = outer ? outer->SizeInBits : variable.getSizeInBits();
  if (!whole || record.fragmentOffset >= *whole)
    return nullptr;
  uint64_t size = std::min<uint64_t>(record.fragmentSize, *whole - record.fragmentOffset);
  if (size == *whole)
    return expression;
  return DIExpression::createFragmentExpression(expression, record.fragmentOffset, size).value_or(nullptr);
}

} // namespace

DILocation *DebugExporter::callOf(InlineSite site) {
  SmallVector<InlineSite, 8> missing;
  for (InlineSite at = site; at && !calls.contains({nullptr, at}); at = fn.callLoc(at).inlinedAt())
    missing.push_back(at);
  for (InlineSite at : llvm::reverse(missing)) {
    DebugLoc loc = fn.callLoc(at);
    DILocation *call = originals.locations[loc.source()];
    DILocation *made = distinctCall(call, inlinedAt(call->getInlinedAt(), loc.inlinedAt()), loc.hasLine());
    calls[{nullptr, at}] = made;
  }
  return calls.lookup({nullptr, site});
}

/// The chain `own`, which the input had, continued by the chain of `site`.
DILocation *DebugExporter::inlinedAt(DILocation *own, InlineSite site) {
  if (!site)
    return own;
  SmallVector<DILocation *, 8> missing;
  for (; own && !calls.contains({own, site}); own = own->getInlinedAt())
    missing.push_back(own);
  DILocation *outer = own ? calls.lookup({own, site}) : callOf(site);
  for (DILocation *call : llvm::reverse(missing))
    outer = calls[{call, site}] = distinctCall(call, outer, true);
  return outer;
}

DILocation *DebugExporter::location(DebugLoc loc) {
  DILocation *source = subprogram ? originals.locations[loc.source()] : nullptr;
  if (!source || (!loc.inlinedAt() && loc.hasLine()))
    return source;
  DILocation *outer = inlinedAt(source->getInlinedAt(), loc.inlinedAt());
  if (!loc.hasLine())
    return DILocation::get(source->getContext(), 0, 0, source->getScope(), outer);
  return DILocation::get(source->getContext(), source->getLine(), source->getColumn(), source->getScope(),
                         outer, source->isImplicitCode(), source->getAtomGroup(), source->getAtomRank());
}

DILocation *DebugExporter::callLocation(DebugLoc loc) {
  return loc || !subprogram ? location(loc) : DILocation::get(subprogram->getContext(), 0, 0, subprogram);
}

llvm::DbgRecord *DebugExporter::record(const DebugRecord &record, ArrayRef<llvm::Value *> operands) {
  DILocation *loc = record.variable ? location(record.loc) : nullptr;
  if (!loc)
    return nullptr;
  const Originals::Variable &source = originals.variables[record.variable];
  if (record.kind == DebugRecord::Kind::Label)
    return new llvm::DbgLabelRecord(llvm::cast<llvm::DILabel>(source.node), llvm::DebugLoc(loc));

  bool isDeclare = record.kind == DebugRecord::Kind::Declare;
  if (isDeclare && (operands.empty() || !operands[0]))
    return nullptr;
  auto *variable = llvm::cast<llvm::DILocalVariable>(source.node);
  DIExpression *expression = source.expression;
  if (source.isDeclared && expression->isComplex() && (!isDeclare || record.fragmentSize != 0)) {
    // The variable did not fill its slot. It can still be found only through a pointer at the slot's start.
    if (!expression->startsWithDeref() || record.fragmentOffset != 0)
      return nullptr;
  } else if (record.fragmentSize != 0) {
    expression = withFragment(expression, *variable, record);
  }
  if (!expression)
    return nullptr;
  // A debugger reads only as many bytes as the variable has, but an expression would compute with them all.
  if (record.isLowPart && source.expression->isComplex())
    operands = {};
  // An entry value must stay the first operation, on an argument of this very function.
  if (expression->isEntryValue() && (record.addend != 0 || record.loc.inlinedAt()))
    return nullptr;
  if (record.addend != 0) {
    SmallVector<uint64_t, 4> addition;
    DIExpression::appendOffset(addition, record.addend);
    expression =
        DIExpression::appendOpsToArg(expression, addition, 0, !isDeclare && !expression->startsWithDeref());
  }

  llvm::LLVMContext &context = loc->getContext();
  llvm::Value *gone = llvm::PoisonValue::get(llvm::Type::getInt1Ty(context));
  SmallVector<llvm::ValueAsMetadata *, 2> wrapped;
  for (llvm::Value *operand : operands)
    wrapped.push_back(llvm::ValueAsMetadata::get(operand ? operand : gone));
  llvm::Metadata *place = wrapped.empty() ? llvm::ValueAsMetadata::get(gone) : wrapped[0];
  if (source.hasArgumentList)
    place = llvm::DIArgList::get(context, wrapped);
  using Kind = llvm::DbgVariableRecord::LocationType;
  return new llvm::DbgVariableRecord(place, variable, expression, loc,
                                     isDeclare ? Kind::Declare : Kind::Value);
}

llvm::MDNode *DebugExporter::loopId(Block header, llvm::LLVMContext &context) {
  llvm::MDNode *&id = loopIds[header];
  if (id)
    return id;
  HintSet hints = fn.loopHints(header);
  auto isStale = [&](const llvm::Metadata *operand) {
    // The source range of a loop that was inlined is in another function's terms.
    if (const auto *loc = llvm::dyn_cast_or_null<DILocation>(operand))
      return loc->getInlinedAtScope()->getSubprogram() != subprogram;
    StringRef name = hintName(operand);
    return name.consume_front("llvm.loop.") && hints.supersedes(name);
  };
  id = originals.loopHints[hints.given];
  if (hints.added.empty() && llvm::none_of(id->operands(), isStale))
    return id;
  SmallVector<llvm::Metadata *, 4> operands = {nullptr};
  if (id)
    for (llvm::Metadata *operand : id->operands())
      if (operand != id && !isStale(operand))
        operands.push_back(operand);
  for (const AddedHintSpelling &each : AddedHintSpellings) {
    if (!hints.added.has(each.hint))
      continue;
    SmallVector<llvm::Metadata *, 2> hint = {llvm::MDString::get(context, ("llvm.loop." + each.name).str())};
    if (each.hint == AddedHint::IsVectorized)
      hint.push_back(llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(context, APInt(32, 1))));
    operands.push_back(llvm::MDNode::get(context, hint));
  }
  // Without debug info such a loop has no id, and LLVM treats a branch that has one with more care.
  if (operands.size() == 1)
    return id = nullptr;
  id = llvm::MDNode::getDistinct(context, operands);
  id->replaceOperandWith(0, id);
  return id;
}

} // namespace hone
