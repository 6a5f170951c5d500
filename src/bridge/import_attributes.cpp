// Decodes the attributes of functions and calls.
#include "bridge/import.h"
#include "bridge/vocabulary.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IntrinsicInst.h"

namespace hone {

using llvm::Attribute;

namespace {

/// Whether a call means the same without the attribute.
bool isPromise(Attribute attribute, llvm::AttributeSet set) {
  if (attribute.isStringAttribute())
    return false;
  switch (attribute.getKindAsEnum()) {
  case Attribute::Alignment:
    return !set.hasAttribute(Attribute::ByVal) && !set.hasAttribute(Attribute::ByRef) &&
           !set.hasAttribute(Attribute::StructRet);
  case Attribute::Captures:
  case Attribute::DeadOnReturn:
  case Attribute::DeadOnUnwind:
  case Attribute::Dereferenceable:
  case Attribute::DereferenceableOrNull:
  case Attribute::Initializes:
  case Attribute::NoAlias:
  case Attribute::NoFPClass:
  case Attribute::NoUndef:
  case Attribute::NonNull:
  case Attribute::Range:
  case Attribute::ReadNone:
  case Attribute::ReadOnly:
  case Attribute::Returned:
  case Attribute::Writable:
  case Attribute::WriteOnly:
    return true;
  default:
    return false;
  }
}

uint32_t clampToField(uint64_t bytes) { return std::min<uint64_t>(bytes, UINT32_MAX); }

} // namespace

void Importer::decodeAttribute(Attribute attribute, DecodedSet &into) {
  Attributes &function = into.ofFunction;
  ValueFacts &value = into.ofValue;
  if (attribute.isStringAttribute()) {
    StringRef key = attribute.getKindAsString(), text = attribute.getValueAsString();
    if (key == "no-jump-tables" && text == "true")
      function.flags |= Attr::NoJumpTables;
    if (key.starts_with("denormal-fp-math") && text != "ieee" && text != "ieee,ieee")
      function.flags |= Attr::FlushesDenormals;
    return;
  }
  Attribute::AttrKind kind = attribute.getKindAsEnum();
  for (auto [name, attr] : functionAttributeNames())
    if (name == kind)
      function.flags |= attr;
  for (auto [name, fact] : valueAttributeNames())
    if (name == kind)
      value.flags |= fact;

  switch (kind) {
  case Attribute::Memory:
    function.memory = attribute.getMemoryEffects();
    break;
  case Attribute::AllocKind: {
    auto has = [&](llvm::AllocFnKind bit) { return (attribute.getAllocKind() & bit) == bit; };
    function.flags.set(Attr::Allocates, has(llvm::AllocFnKind::Alloc));
    function.flags.set(Attr::Reallocates, has(llvm::AllocFnKind::Realloc));
    function.flags.set(Attr::Frees, has(llvm::AllocFnKind::Free));
    function.flags.set(Attr::AllocatesZeroed, has(llvm::AllocFnKind::Zeroed));
    function.flags.set(Attr::AllocatesUninitialized, has(llvm::AllocFnKind::Uninitialized));
    break;
  }
  case Attribute::AllocSize:
    if (auto [size, count] = attribute.getAllocSizeArgs();
        std::max(size, count.value_or(0)) < Attributes::NoArgument) {
      function.sizeArgument = size;
      function.countArgument = count.value_or(Attributes::NoArgument);
    }
    break;
  case Attribute::Alignment:
    value.align = attribute.getAlignment().valueOrOne();
    break;
  case Attribute::Dereferenceable:
    value.dereferenceable = clampToField(attribute.getDereferenceableBytes());
    break;
  case Attribute::StructRet:
    if (uint64_t size = module.types.size(storageType(attribute.getValueAsType())); size <= UINT32_MAX)
      value.dereferenceable = std::max<uint32_t>(value.dereferenceable, size);
    break;
  case Attribute::DereferenceableOrNull:
    value.dereferenceableOrNull = clampToField(attribute.getDereferenceableOrNullBytes());
    break;
  case Attribute::Range:
    if (!attribute.getRange().isEmptySet())
      value.range = module.ranges.add({attribute.getRange().getLower(), attribute.getRange().getUpper()});
    break;
  case Attribute::ByVal:
    value.byValType = storageType(attribute.getValueAsType());
    break;
  case Attribute::Captures:
    value.captures = attribute.getCaptureInfo();
    break;
  case Attribute::ReadNone:
    value.access = ModRefInfo::NoModRef;
    break;
  case Attribute::ReadOnly:
    value.access &= ModRefInfo::Ref;
    break;
  case Attribute::WriteOnly:
    value.access &= ModRefInfo::Mod;
    break;
  default:
    break;
  }
}

const Importer::DecodedSet &Importer::decoded(llvm::AttributeSet set) {
  auto [entry, isNew] = decodedSets.try_emplace(set);
  if (isNew) {
    SmallVector<Attribute, 8> kept;
    for (Attribute attribute : set) {
      decodeAttribute(attribute, entry->second);
      if (!isPromise(attribute, set))
        kept.push_back(attribute);
    }
    bool keepsAll = kept.size() == set.getNumAttributes();
    entry->second.plain = keepsAll ? set : llvm::AttributeSet::get(originals.module.getContext(), kept);
  }
  return entry->second;
}

/// The first two sets of a list are the function's and the result's.
static unsigned parameterSets(llvm::AttributeList list) { return std::max(list.getNumAttrSets(), 2U) - 2; }

Attributes Importer::attributes(llvm::AttributeList list) {
  Attributes result = decoded(list.getFnAttrs()).ofFunction;
  result.result = decoded(list.getRetAttrs()).ofValue;
  result.params.reserve(parameterSets(list));
  for (unsigned index = 0; index < parameterSets(list); ++index)
    result.params.push_back(decoded(list.getParamAttrs(index)).ofValue);
  return result;
}

CallSiteId Importer::callSite(const llvm::CallBase &call) {
  Originals::Call original = {call.getAttributes(), {}};
  for (unsigned index = 0; index < call.getNumOperandBundles(); ++index) {
    llvm::OperandBundleUse bundle = call.getOperandBundleAt(index);
    original.bundles.push_back({bundle.getTagName(), static_cast<unsigned>(bundle.Inputs.size())});
  }
  return callSite(call.getFunctionType(), call.getCallingConv(), original,
                  llvm::isa<llvm::IntrinsicInst>(call));
}

CallSiteId Importer::callSite(llvm::FunctionType *type, unsigned callingConv, const Originals::Call &call,
                              bool isIntrinsic) {
  std::vector<std::pair<StringRef, unsigned>> shape;
  unsigned bundleOperands = 0;
  for (auto [tag, operands] : call.bundles) {
    shape.emplace_back(tag, operands);
    bundleOperands += operands;
  }
  unsigned shapeId =
      shape.empty() ? 0 : bundleShapes.try_emplace(shape, bundleShapes.size() + 1).first->second;
  auto [entry, isNew] = callSites.try_emplace({type, call.attributes, callingConv, shapeId, isIntrinsic});
  if (!isNew)
    return entry->second;
  CallSiteId id = entry->second = originals.callSites.add(call);
  module.callSites.add({signature(type), static_cast<uint16_t>(callingConv), bundleOperands, shapeId != 0, id,
                        attributes(call.attributes)});

  SmallVector<llvm::AttributeSet, 8> params;
  for (unsigned index = 0; index < parameterSets(call.attributes); ++index) {
    llvm::AttributeSet given = call.attributes.getParamAttrs(index);
    params.push_back(decoded(given).plain);
    // Without one, some intrinsics are invalid, and others assume the alignment of their type.
    if (isIntrinsic && given.hasAttribute(Attribute::Alignment)) {
      llvm::AttributeSet align =
          llvm::AttributeSet::get(type->getContext(), given.getAttribute(Attribute::Alignment));
      params.back() = params.back().addAttributes(type->getContext(), align);
    }
  }
  llvm::AttributeSet result = decoded(call.attributes.getRetAttrs()).plain;
  auto plain = llvm::AttributeList::get(type->getContext(), call.attributes.getFnAttrs(), result, params);
  CallSiteId plainId = callSite(type, callingConv, {plain, call.bundles}, isIntrinsic);
  module.callSites[id].plain = plainId;
  return id;
}

} // namespace hone
