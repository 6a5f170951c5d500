// Decodes a function's code generation settings: its processor and features, the library functions that it
// may not know, and what another function must agree on to be inlined into it.
#include "bridge/import.h"
#include "target/costs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/X86TargetParser.h"

namespace hone {

using llvm::Attribute;

namespace {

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

} // namespace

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
    // This is no extension, but another instruction set.
    if (llvm::is_contained(subtarget.features, "thumb-mode"))
      subtarget.inlineKey += "thumb";
    subtarget.vectorUnit = vectorUnitOf(module.triple, subtarget, features, tune, preferredWidth);
    id = module.subtargets.add(std::move(subtarget));
  }
  return entry->second = {originals.attributeSets.add(set), id};
}

} // namespace hone
