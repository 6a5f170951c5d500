// Import decodes all that passes read into the module's pools, so that no pass ever touches an LLVM object.
// Each LLVM type, attribute set and metadata node is decoded once.
#pragma once

#include "bridge/bridge.h"
#include "bridge/originals.h"

#include "llvm/IR/InstrTypes.h"

#include <map>

namespace hone {

/// The type tags that were taken off a function's instructions, in their order. Putting them back, only to
/// read and free them, would take three more look-ups in LLVM's table of metadata.
struct DetachedTags {
  void takeFrom(llvm::Function &source);
  void putBack();

  SmallVector<std::pair<llvm::Instruction *, llvm::MDNode *>, 0> tags;
  SmallVector<uint32_t, 0> firstOfBlock; ///< By LLVM's block number.
};

class Importer {
public:
  Importer(Module &module, Originals &originals)
      : module(module), originals(originals), layout(originals.module.getDataLayout()) {}

  // import_module.cpp
  void importModule(Context &context, BodySteps steps);
  Type type(llvm::Type *source);
  /// A type whose size is the room that `source` takes in memory, padding included.
  Type storageType(llvm::Type *source);
  GlobalId global(const llvm::GlobalValue *source) const { return globals.lookup(source); }
  CarriedId carry(llvm::Value *source);
  /// A constant pointer that is a global plus an offset, or with no global an absolute address.
  std::optional<std::pair<GlobalId, int64_t>> address(const llvm::Constant *source);
  NameId name(const llvm::Value &source);

  // import_attributes.cpp
  CallSiteId callSite(const llvm::CallBase &call);

  // import_metadata.cpp
  TbaaTag tbaaTag(llvm::MDNode *node);
  NotesId notes(const Operation &operation, const Originals::Attachments &attachments);
  LoopHintsId loopHints(llvm::MDNode *node);
  /// For `DebugRecord::constant`. None unless it is a number of at most 64 bits, or an address.
  Operation recordConstant(llvm::Constant *source);

  // import_function.cpp
  /// Gives the global its body, or returns what in it hone cannot model.
  StringRef importBody(llvm::Function &source, GlobalId id);

  Module &module;
  Originals &originals;
  const llvm::DataLayout &layout;
  /// The values of the function that is being imported.
  llvm::DenseMap<const llvm::Value *, Value> values;
  DetachedTags detachedTags;

private:
  struct DecodedSet {
    Attributes ofFunction;
    ValueFacts ofValue;
    llvm::AttributeSet plain; ///< Without its promises.
  };

  // import_module.cpp
  void importLayout();
  Type decodeType(llvm::Type *source);
  unsigned depthOf(llvm::Type *aggregate);
  Type addTableType(llvm::Type *source, Type::Kind kind);
  SignatureId signature(llvm::FunctionType *source);
  void declare(llvm::GlobalValue &source);
  void describeFunction(llvm::Function &source, Global &global);
  void describeVariable(llvm::GlobalVariable &source, Global &global);
  void addPieces(llvm::Constant *source, uint64_t offset, Global &global);
  void collectReferences(const llvm::Value *source, SmallVectorImpl<GlobalId> &into);

  // import_attributes.cpp
  const DecodedSet &decoded(llvm::AttributeSet set);
  void decodeAttribute(llvm::Attribute attribute, DecodedSet &into);
  Attributes attributes(llvm::AttributeList list);
  CallSiteId callSite(llvm::FunctionType *type, unsigned callingConv, const Originals::Call &call,
                      bool isIntrinsic);

  // import_subtarget.cpp
  std::pair<AttributeSetId, SubtargetId> settings(llvm::AttributeSet set);

  // import_metadata.cpp
  TbaaType tbaaType(const llvm::MDNode *node);
  void decodeNote(unsigned kind, llvm::MDNode *node, Notes &into);

  llvm::Type *plainPointer = nullptr; ///< The commonest type needs no look-up.
  llvm::DenseMap<llvm::Type *, Type> types, paddedTypes;
  llvm::DenseMap<llvm::Type *, unsigned> depths;
  llvm::DenseMap<llvm::FunctionType *, SignatureId> signatures;
  llvm::DenseMap<const llvm::GlobalValue *, GlobalId> globals;
  llvm::DenseMap<const llvm::Comdat *, ComdatId> comdats;
  llvm::DenseMap<llvm::Value *, CarriedId> carried;
  llvm::DenseMap<llvm::AttributeSet, DecodedSet> decodedSets;
  llvm::DenseMap<llvm::AttributeSet, std::pair<AttributeSetId, SubtargetId>> functionSettings;
  std::map<std::string, SubtargetId> subtargets;
  llvm::DenseMap<std::tuple<llvm::FunctionType *, llvm::AttributeList, unsigned, unsigned, unsigned>,
                 CallSiteId>
      callSites;
  std::map<std::vector<std::pair<StringRef, unsigned>>, unsigned> bundleShapes;
  llvm::DenseMap<const llvm::MDNode *, TbaaType> tbaaTypes;
  llvm::DenseMap<llvm::MDNode *, TbaaTag> tbaaTags;
  llvm::DenseMap<llvm::MDNode *, LoopHintsId> hints;
  llvm::DenseMap<ArrayRef<uintptr_t>, NotesId> notesByKey;
};

/// Imports the metadata of one function's instructions. (import_attachments.cpp)
class AttachmentImporter {
public:
  AttachmentImporter(Importer &importer, Function &fn) : importer(importer), fn(fn) {}

  /// `made` is the last instruction that was made for `inst`.
  void importAll(llvm::Instruction &inst, Value made);
  void importTag(llvm::MDNode *tag, Value made);
  ScopesId scopes(llvm::MDNode *in, llvm::MDNode *notIn);
  /// Comes after the last instruction.
  void importLoopHints();

private:
  bool importWeights(llvm::MDNode *profile, Value made);
  SmallVector<Scope, 2> scopeList(llvm::MDNode *list);

  Importer &importer;
  Function &fn;
  llvm::DenseMap<Block, llvm::MDNode *> latches;
  llvm::DenseMap<std::pair<llvm::MDNode *, llvm::MDNode *>, ScopesId> scopeLists;
  llvm::DenseMap<llvm::MDNode *, Scope> scopeIds;
  llvm::DenseMap<llvm::Metadata *, ScopeDomain> domainIds;
};

} // namespace hone
