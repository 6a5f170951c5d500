// Sorts an instruction's metadata by where hone keeps it: a type tag in the access, weights on the edges,
// noalias scopes in the function's pool, loop hints on the header, and all the rest in its `Notes`.
#include "bridge/import.h"

#include "llvm/IR/ProfDataUtils.h"

namespace hone {

using llvm::LLVMContext;

void AttachmentImporter::importTag(llvm::MDNode *tag, Value made) {
  if (!hasTrait(fn.op(made), op_traits::Accesses))
    return; // An opaque instruction does without.
  Access access = fn.access(made);
  access.tbaa = importer.tbaaTag(tag);
  fn.setAccess(made, access);
}

void AttachmentImporter::importAll(llvm::Instruction &inst, Value made) {
  Originals::Attachments all, kept;
  inst.getAllMetadataOtherThanDebugLoc(all);
  llvm::MDNode *in = nullptr, *notIn = nullptr;
  for (auto [kind, node] : all) {
    if (kind == LLVMContext::MD_tbaa && hasTrait(fn.op(made), op_traits::Accesses)) {
      importTag(node, made);
    } else if (kind == LLVMContext::MD_alias_scope) {
      in = node;
    } else if (kind == LLVMContext::MD_noalias) {
      notIn = node;
    } else if (kind == LLVMContext::MD_loop) {
      latches[fn.block(made)] = node;
    } else if (kind == LLVMContext::MD_captures) {
      continue; // With it, a store could not stand in for a later one of the same pointer.
    } else if (kind != LLVMContext::MD_DIAssignID &&
               !(kind == LLVMContext::MD_prof && importWeights(node, made))) {
      kept.emplace_back(kind, node);
    }
  }
  fn.setNotes(made, importer.notes(fn.operation(made), kept));
  if ((in || notIn) && !fn.is(made, Op::ScopeDecl))
    fn.setScopes(made, scopes(in, notIn));
}

/// Returns false for what is carried instead: the counts and values of calls, and the hints on selects.
bool AttachmentImporter::importWeights(llvm::MDNode *profile, Value made) {
  SmallVector<uint32_t, 8> weights;
  llvm::extractBranchWeights(profile, weights);
  if (fn.is(made, Op::Select) && fn.global().entryCount && weights.size() == 2) {
    if (double total = static_cast<double>(weights[0]) + weights[1]; total != 0)
      fn.setChance(fn.operand(made, 0), static_cast<float>(weights[0] / total));
    return true;
  }
  if (!isTerminator(fn.op(made)))
    return false;
  ArrayRef<Edge> edges = fn.outgoing(fn.block(made));
  if (weights.size() != edges.size())
    return !isCall(fn.op(made));
  for (auto [e, weight] : llvm::zip(edges, weights))
    fn.setWeight(e, std::min(weight, Function::NoWeight - 1));
  return !weights.empty();
}

ScopesId AttachmentImporter::scopes(llvm::MDNode *in, llvm::MDNode *notIn) {
  ScopesId &id = scopeLists[{in, notIn}];
  if (!id)
    id = fn.addScopes({scopeList(in), scopeList(notIn)});
  return id;
}

SmallVector<Scope, 2> AttachmentImporter::scopeList(llvm::MDNode *list) {
  // Many accesses may share a list, and each would pay for its length. Without it they promise less.
  constexpr unsigned MaxScopes = 256;
  SmallVector<Scope, 2> result;
  if (!list || list->getNumOperands() > MaxScopes)
    return result;
  for (const llvm::MDOperand &operand : list->operands()) {
    auto *node = llvm::dyn_cast<llvm::MDNode>(operand);
    Scope &scope = scopeIds[node];
    if (!scope) {
      ScopeDomain &domain =
          domainIds[node && node->getNumOperands() > 1 ? node->getOperand(1).get() : nullptr];
      if (!domain)
        domain = fn.addScopeDomain();
      scope = fn.addScope(domain);
    }
    result.push_back(scope);
  }
  llvm::sort(result);
  return result;
}

/// LLVM marks a loop's latches, hone its header, if all the latches agree. Block ids are in reverse
/// post-order here.
void AttachmentImporter::importLoopHints() {
  if (latches.empty())
    return;
  for (Block header : IdRange<Block>{fn.blockLimit()}) {
    SmallVector<llvm::MDNode *, 4> marks;
    for (Edge e : fn.incoming(header))
      if (fn.source(e) >= header)
        marks.push_back(latches.lookup(fn.source(e)));
    if (!marks.empty() && marks[0] && llvm::all_equal(marks))
      fn.setLoopHints(header, {.given = importer.loopHints(marks[0])});
  }
}

} // namespace hone
