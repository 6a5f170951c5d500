// Decodes the attributes of functions and calls.
#include "bridge/import.h"
#include "bridge/vocabulary.h"
#include "target/costs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/X86TargetParser.h"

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

/// Whether a function may be inlined only into one that agrees on the attribute.
bool mustAgreeForInlining(Attribute attribute) {
  if (attribute.isStringAttribute()) {
    StringRef key = attribute.getKindAsString();
    return key.starts_with("denormal-fp-math") || key.starts_with("sign-return-address") ||
           key.starts_with("aarch64_") || key == "branch-protection-pauth-lr" || key == "mips16" ||
           key == "micromips" || key == "use-sample-profile" ||
           (key == "use-soft-float" && attribute.getValueAsString() == "true");
  }
  static constexpr Attribute::AttrKind Kinds[] = {
      Attribute::SanitizeAddress,  Attribute::SanitizeThread,           Attribute::SanitizeType,
      Attribute::SanitizeMemory,   Attribute::SanitizeHWAddress,        Attribute::SanitizeMemTag,
      Attribute::SanitizeRealtime, Attribute::SanitizeRealtimeBlocking, Attribute::SanitizeNumericalStability,
      Attribute::SafeStack,        Attribute::ShadowCallStack,          Attribute::NoProfile,
      Attribute::NoImplicitFloat};
  return llvm::is_contained(Kinds, attribute.getKindAsEnum());
}

/// The features that are on before any is named. Rust names only the CPU.
SmallVector<StringRef> featuresOfCpu(const llvm::Triple &triple, StringRef cpu) {
  if (triple.isAArch64())
    return {"fp-armv8", "neon"};
  SmallVector<StringRef> features;
  if (triple.getArch() == llvm::Triple::x86_64) {
    features.push_back("sse2"); // The ABI demands it, though not every CPU's list has it.
    cpu = cpu.empty() ? "x86-64" : cpu;
  }
  if (triple.isX86() && llvm::X86::parseArchX86(cpu) != llvm::X86::CK_None)
    llvm::X86::getFeaturesForCPU(cpu, features);
  return features;
}

/// A later "-feature" turns off an earlier "+feature".
std::vector<std::string> enabledFeatures(const llvm::Triple &triple, StringRef cpu, StringRef list) {
  llvm::StringMap<bool> states;
  auto set = [&](StringRef feature, bool on) {
    states[feature] = on;
    if (triple.isX86())
      llvm::X86::updateImpliedFeatures(feature, on, states);
  };
  for (StringRef feature : featuresOfCpu(triple, cpu))
    set(feature, true);
  for (StringRef feature : llvm::split(list, ','))
    if (feature.size() > 1)
      set(feature.drop_front(), feature.front() == '+');
  std::vector<std::string> enabled;
  for (const auto &[feature, on] : states)
    if (on)
      enabled.push_back(feature.str());
  llvm::sort(enabled);
  return enabled;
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

std::pair<AttributeSetId, SubtargetId> Importer::settings(llvm::AttributeSet set) {
  auto [entry, isNew] = functionSettings.try_emplace(set);
  if (!isNew)
    return entry->second;
  Subtarget subtarget;
  subtarget.cpu = set.getAttribute("target-cpu").getValueAsString();
  StringRef features = set.getAttribute("target-features").getValueAsString();
  subtarget.noBuiltins = set.hasAttribute("no-builtins");
  for (Attribute attribute : set) {
    if (mustAgreeForInlining(attribute))
      subtarget.inlineKey += attribute.getAsString() + ' ';
    StringRef key = attribute.isStringAttribute() ? attribute.getKindAsString() : "";
    if (key.consume_front("no-builtin-"))
      subtarget.disabledBuiltins.push_back(key.str());
  }
  StringRef tune = set.getAttribute("tune-cpu").getValueAsString();
  StringRef preferredWidth = set.getAttribute("prefer-vector-width").getValueAsString();
  subtarget.noImplicitFloat =
      set.hasAttribute(Attribute::NoImplicitFloat) || set.getAttribute("use-soft-float").getValueAsBool();
  SubtargetId &id =
      subtargets[llvm::join_items('\n', subtarget.cpu, features, subtarget.inlineKey, tune, preferredWidth,
                                  subtarget.noImplicitFloat ? "*" : "", subtarget.noBuiltins ? "*" : "",
                                  llvm::join(subtarget.disabledBuiltins, ","))];
  if (!id) {
    subtarget.features = enabledFeatures(module.triple, subtarget.cpu, features);
    if (llvm::is_contained(subtarget.features,
                           "thumb-mode")) // Not an extension, but another instruction set.
      subtarget.inlineKey += "thumb";
    subtarget.vectorUnit = vectorUnitOf(module.triple, subtarget, features, tune, preferredWidth);
    id = module.subtargets.add(std::move(subtarget));
  }
  return entry->second = {originals.attributeSets.add(set), id};
}

} // namespace hone
