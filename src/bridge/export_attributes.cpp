// Writes back what passes have learned about a function, and what inlining obliges it to.
#include "bridge/export.h"
#include "bridge/vocabulary.h"

namespace hone {

using llvm::AttrBuilder;
using llvm::Attribute;

namespace {

llvm::AttributeSet withFacts(llvm::LLVMContext &context, llvm::AttributeSet set, const ValueFacts &facts,
                             ModRefInfo argumentMemory) {
  AttrBuilder builder(context, set);
  // What was cleared of its facts may now be poison.
  for (auto [kind, holds] : {std::pair(Attribute::NoUndef, facts.has(Fact::NoUndef)),
                             {Attribute::Returned, facts.has(Fact::Returned)},
                             {Attribute::Dereferenceable, facts.dereferenceable != 0},
                             {Attribute::DereferenceableOrNull, facts.dereferenceableOrNull != 0}})
    if (!holds)
      builder.removeAttribute(kind);
  // Passes do not see this one, so the writes that it promises may no longer go through the argument.
  builder.removeAttribute(Attribute::Initializes);
  for (auto [kind, fact] : valueAttributeNames())
    if (facts.has(fact) && Attribute::isEnumAttrKind(kind))
      builder.addAttribute(kind);
  if (facts.captures != llvm::CaptureInfo::all())
    builder.addCapturesAttr(facts.captures);
  if (facts.access != ModRefInfo::ModRef) {
    builder.removeAttribute(Attribute::ReadOnly).removeAttribute(Attribute::WriteOnly);
    builder.addAttribute(isRefSet(facts.access)   ? Attribute::ReadOnly
                         : isModSet(facts.access) ? Attribute::WriteOnly
                                                  : Attribute::ReadNone);
  }
  if (!isModSet(facts.access & argumentMemory))
    builder.removeAttribute(Attribute::Writable);
  if (facts.align > Align())
    builder.addAlignmentAttr(facts.align);
  if (facts.dereferenceable > builder.getDereferenceableBytes())
    builder.addDereferenceableAttr(facts.dereferenceable);
  return llvm::AttributeSet::get(context, builder);
}

void addInferred(const Attributes &inferred, llvm::Function &target) {
  llvm::LLVMContext &context = target.getContext();
  llvm::AttributeList list = target.getAttributes();
  AttrBuilder own(context, list.getFnAttrs());
  for (auto [kind, attr] : functionAttributeNames())
    if (PromiseAttrs.has(attr) && inferred.has(attr))
      own.addAttribute(kind);
  if (inferred.memory != MemoryEffects::unknown())
    own.addMemoryAttr(inferred.memory);
  ModRefInfo argumentMemory = inferred.memory.getModRef(llvm::IRMemLocation::ArgMem);
  SmallVector<llvm::AttributeSet, 8> params;
  for (unsigned index = 0; index < target.arg_size(); ++index)
    params.push_back(withFacts(context, list.getParamAttrs(index), inferred.param(index), argumentMemory));
  llvm::AttributeSet result = withFacts(context, list.getRetAttrs(), inferred.result, argumentMemory);
  target.setAttributes(
      llvm::AttributeList::get(context, llvm::AttributeSet::get(context, own), result, params));
}

} // namespace

void Exporter::exportAttributes(const Global &global, llvm::Function &target) {
  if (global.attributeSets.size() > 1) {
    std::unique_ptr<llvm::Function> standIn(
        llvm::Function::Create(target.getFunctionType(), llvm::Function::ExternalLinkage));
    for (AttributeSetId set : ArrayRef(global.attributeSets).drop_front()) {
      standIn->setAttributes(llvm::AttributeList::get(context, originals.attributeSets[set], {}, {}));
      llvm::AttributeFuncs::mergeAttributesForInlining(target, *standIn);
    }
  }
  if (global.attributesChanged)
    addInferred(global.attributes, target);
  if (global.personality && !target.hasPersonalityFn())
    target.setPersonalityFn(llvm::cast<llvm::Constant>(originals.carried[global.personality]));
}

} // namespace hone
