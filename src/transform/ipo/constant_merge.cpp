#include "transform/ipo/constant_merge.h"

#include "llvm/ADT/StringMap.h"

namespace hone {

namespace {

/// Text that is equal only for variables with equal contents, in one address space.
std::string spellContents(const Global &variable) {
  std::string text;
  auto add = [&](uint64_t word) { text.append(reinterpret_cast<const char *>(&word), sizeof word); };
  add(variable.type.raw());
  add(variable.size);
  for (const Piece &piece : variable.initializer) {
    for (uint64_t word : std::array<uint64_t, 6>{static_cast<uint64_t>(piece.kind), piece.type.raw(),
                                                 piece.global.index, piece.offset, piece.size, piece.bits})
      add(word);
    if (piece.kind == Piece::Kind::Data)
      text.append(piece.data, piece.size);
  }
  return text;
}

} // namespace

void mergeConstantGlobals(Module &module, Context &context) {
  // What `llvm.used` lists must keep its symbol.
  SideTable<GlobalId, bool> isListed;
  for (GlobalId id : module.globals.ids())
    if (module.globals[id].linkage == Linkage::Appending)
      for (GlobalId listed : module.globals[id].references)
        isListed[listed] = true;

  llvm::StringMap<GlobalId> firstWithContents;
  for (GlobalId id : module.globals.ids()) {
    Global &global = module.globals[id];
    if (!global.hasKnownContents || !global.hasUnnamedAddress || !global.isPlainData || global.erased ||
        global.linkage != Linkage::Internal || global.comdat || global.isThreadLocal || global.mergedInto ||
        isListed.get(id))
      continue;
    if (auto [first, isNew] = firstWithContents.try_emplace(spellContents(global), id); !isNew) {
      global.mergedInto = first->second;
      global.references.push_back(first->second);
      context.count("constmerge.variables");
    }
  }
}

} // namespace hone
