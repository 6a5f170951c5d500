// The ids that name the parts of the IR.
#pragma once

#include "support/id.h"

namespace hone {

// Local to a function.
using Value = Id<struct ValueTag>;           ///< An instruction, an argument or a constant.
using Block = Id<struct BlockTag>;           ///< A basic block.
using Edge = Id<struct EdgeTag>;             ///< One way from a terminator to a block.
using InlineSite = Id<struct InlineSiteTag>; ///< One inlining of one call.
using Scope = Id<struct ScopeTag>;           ///< A noalias scope.
using ScopeDomain = Id<struct ScopeDomainTag>;
using ScopesId = Id<struct ScopesTag>; ///< The scopes that an access is in, and not in.
using RecordId = Id<struct RecordTag>; ///< A debug record.

// In the module's pools.
using GlobalId = Id<struct GlobalTag>;
using SignatureId = Id<struct SignatureTag>;
using CallSiteId = Id<struct CallSiteTag>;
using SubtargetId = Id<struct SubtargetTag>;
using NotesId = Id<struct NotesTag>;
using LoopHintsId = Id<struct LoopHintsTag>;
using RangeId = Id<struct RangeTag>;
using TbaaType = Id<struct TbaaTypeTag>;
using TbaaTag = Id<struct TbaaTagTag>;
using NameId = Id<struct NameTag>;
using CarriedId = Id<struct CarriedTag>; ///< A constant that hone does not model.

// Handles of LLVM objects, which only the bridge can look into.
using ComdatId = Id<struct ComdatTag>;
using OpaqueId = Id<struct OpaqueTag>;        ///< An instruction that hone does not model.
using LabelId = Id<struct LabelTag>;          ///< A block whose address is taken.
using SourceLoc = Id<struct SourceLocTag>;    ///< A debug location of the input.
using VariableId = Id<struct VariableTag>;    ///< A source variable or label, with its expression.
using AttributeSetId = Id<struct AttrSetTag>; ///< The attributes that a function came with.

} // namespace hone
