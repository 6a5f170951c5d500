#include "target/library.h"

#include "ir/effects.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace hone {

namespace {

enum class Behaviour : uint8_t {
  Pure,
  SetsErrno,     ///< Pure otherwise.
  UsesArguments, ///< Touches only what its pointer arguments point to.
  Reads,         ///< Also the locale.
  Returns,       ///< May touch anything, but frees nothing, throws nothing and comes back.
  NoThrow,       ///< Frees nothing and throws nothing.
  Allocates,
  AllocatesZeroed,
  Reallocates,
  Frees,
  Replaceable, ///< The program may define its own: only the calls that are marked `builtin` are known.
};

/// A signature is the result, a colon and the parameters, a letter for each:
///
///   v void      i int      z size_t      l any integer      f the float type of the variant      . more
///   p any pointer          a a fresh allocation             x a pointer that is released
///   r, w, m     a pointer that is read, written, or both, and not kept
///   R, W, M     the same, but the result may be derived from it
///
/// A function with an `f` also has the variants for float and long double.
struct Family {
  Behaviour behaviour;
  StringRef signature, names;
  Builtin builtin = Builtin::Other;
};

using enum Behaviour;
constexpr Family Families[] = {
    {UsesArguments, "z:r", "strlen", Builtin::Strlen},
    {UsesArguments, "z:rz", "strnlen"},
    {UsesArguments, "i:rr", "strcmp", Builtin::Strcmp},
    {UsesArguments, "i:rrz", "strncmp", Builtin::Strncmp},
    {UsesArguments, "i:rrz", "memcmp bcmp", Builtin::Memcmp},
    {UsesArguments, "z:rr", "strspn strcspn"},
    {UsesArguments, "p:Ri", "strchr strrchr"},
    {UsesArguments, "p:Riz", "memchr memrchr"},
    {UsesArguments, "p:Rr", "strstr strpbrk"},
    {UsesArguments, "p:Wr", "strcpy", Builtin::Strcpy},
    {UsesArguments, "p:Wr", "stpcpy"},
    {UsesArguments, "p:Wrz", "strncpy stpncpy mempcpy"},
    {UsesArguments, "p:Mr", "strcat"},
    {UsesArguments, "p:Mrz", "strncat"},
    {UsesArguments, "p:Wrz", "memcpy", Builtin::Memcpy},
    {UsesArguments, "p:Wrz", "memmove", Builtin::Memmove},
    {UsesArguments, "p:Wiz", "memset", Builtin::Memset},
    {UsesArguments, "v:wz", "bzero"},
    {NoThrow, "p:Wrzz", "__memcpy_chk", Builtin::Memcpy},
    {NoThrow, "p:Wrzz", "__memmove_chk", Builtin::Memmove},
    {NoThrow, "p:Wizz", "__memset_chk", Builtin::Memset},
    {Reads, "i:rr", "strcasecmp strcoll"},
    {Reads, "i:rrz", "strncasecmp"},
    {Reads, "l:r", "atoi atol atoll"},
    {Returns, "l:ppi", "strtol strtoul strtoll strtoull"},
    {NoThrow, "p:r", "getenv"},

    {Pure, "l:l", "abs labs llabs", Builtin::Abs},
    {Pure, "f:f", "fabs", Builtin::Fabs},
    {Pure, "f:f", "floor", Builtin::Floor},
    {Pure, "f:f", "ceil", Builtin::Ceil},
    {Pure, "f:ff", "copysign", Builtin::CopySign},
    {Pure, "f:f", "trunc round nearbyint cbrt"},
    {Pure, "f:ff", "fmin fmax"},
    {SetsErrno, "f:f", "sqrt", Builtin::Sqrt},
    {SetsErrno, "f:ff", "pow", Builtin::Pow},
    {SetsErrno, "f:f", "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf"},
    {SetsErrno, "f:f", "exp exp2 expm1 log log2 log10 log1p rint"},
    {SetsErrno, "f:ff", "atan2 fmod hypot remainder"},
    {SetsErrno, "f:fi", "ldexp scalbn"},
    {UsesArguments, "f:fw", "frexp modf"},

    {Allocates, "a:z", "malloc"},
    {AllocatesZeroed, "a:zz", "calloc"},
    {Reallocates, "a:xz", "realloc"},
    {Frees, "v:x", "free"},
    {Returns, "a:zz", "aligned_alloc memalign"},
    {Returns, "a:r", "strdup"},
    {Returns, "a:rz", "strndup"},
    {Replaceable, "p:z", "_Znwm _Znam _Znwj _Znaj", Builtin::New},
    {Replaceable, "p:zp", "_ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t", Builtin::New},
    {Replaceable, "p:zz", "_ZnwmSt11align_val_t _ZnamSt11align_val_t", Builtin::New},
    {Replaceable, "v:p", "_ZdlPv _ZdaPv", Builtin::Delete},
    {Replaceable, "v:pz", "_ZdlPvm _ZdaPvm _ZdlPvj _ZdaPvj _ZdlPvSt11align_val_t _ZdaPvSt11align_val_t",
     Builtin::Delete},
    {Replaceable, "v:pzz", "_ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t", Builtin::Delete},

    {NoThrow, "i:r", "puts remove"},
    {NoThrow, "i:r.", "printf scanf"},
    {NoThrow, "i:mr.", "fprintf fscanf"},
    {NoThrow, "i:wr.", "sprintf"},
    {NoThrow, "i:wzr.", "snprintf"},
    {NoThrow, "i:rr.", "sscanf"},
    {NoThrow, "i:i", "putchar"},
    {NoThrow, "i:im", "fputc putc ungetc"},
    {NoThrow, "i:rm", "fputs"},
    {NoThrow, "i:m", "fgetc getc fflush feof ferror fileno"},
    {NoThrow, "z:mzzm", "fread fwrite"},
    {NoThrow, "a:rr", "fopen"},
    {NoThrow, "v:r", "perror"},
};

struct Entry {
  const Family *family;
  char variant; ///< The suffix of the name, or 0 for double.
};

const llvm::StringMap<Entry> &entries() {
  static const auto table = [] {
    llvm::StringMap<Entry> result;
    for (const Family &family : Families) {
      for (StringRef name : llvm::split(family.names, ' ')) {
        result[name] = {&family, 0};
        if (family.signature.contains('f'))
          for (char variant : {'f', 'l'})
            result[name.str() + variant] = {&family, variant};
      }
    }
    return result;
  }();
  return table;
}

bool fits(const Module &module, Type type, char letter, char variant) {
  switch (letter) {
  case 'v':
    return type.isVoid();
  case 'i':
    return type == Type::integer(32);
  case 'z':
    return type == module.types.indexType(Type::pointer());
  case 'l':
    return type == Type::integer(32) || type == Type::integer(64);
  case 'f':
    if (variant == 'l')
      return type.isFloat() && type.width() >= 64;
    return type == Type::floating(variant == 'f' ? FloatFormat::Single : FloatFormat::Double);
  default:
    return type == Type::pointer();
  }
}

StringRef parameterLetters(const Family &family) { return family.signature.drop_front(2).rtrim('.'); }

const Family *findFamily(const Module &module, const Global &global) {
  bool isDefinedElsewhere = global.isDeclaration || global.linkage == Linkage::AvailableExternally;
  if (!global.isFunction() || !isDefinedElsewhere || global.isIntrinsic || global.callingConv != 0 ||
      module.isGpu())
    return nullptr;
  auto [family, variant] = entries().lookup(global.name);
  if (!family)
    return nullptr;
  const Signature &signature = module.signatures[global.signature];
  bool matches = signature.isVarArg == family->signature.ends_with(".") &&
                 fits(module, signature.result, family->signature[0], variant) &&
                 std::ranges::equal(signature.params, parameterLetters(*family), [&](Type type, char letter) {
                   return fits(module, type, letter, variant);
                 });
  return matches ? family : nullptr;
}

ValueFacts factsOfParameter(char letter) {
  ValueFacts facts;
  if (letter == 'x')
    facts.flags |= Fact::AllocatedPointer;
  if (StringRef("rwmx").contains(letter))
    facts.captures = llvm::CaptureInfo::none();
  else if (llvm::isUpper(letter))
    facts.captures = llvm::CaptureInfo::retOnly();
  if (llvm::toLower(letter) == 'r')
    facts.access = ModRefInfo::Ref;
  else if (llvm::toLower(letter) == 'w')
    facts.access = ModRefInfo::Mod;
  return facts;
}

MemoryEffects memoryOf(Behaviour behaviour, ModRefInfo throughArguments) {
  switch (behaviour) {
  case Pure:
    return MemoryEffects::none();
  case SetsErrno:
    return MemoryEffects::errnoMemOnly(ModRefInfo::Mod);
  case UsesArguments:
    return MemoryEffects::argMemOnly(throughArguments);
  case Reads:
    return MemoryEffects::readOnly();
  case Allocates:
  case AllocatesZeroed:
    return MemoryEffects::inaccessibleMemOnly() | MemoryEffects::errnoMemOnly(ModRefInfo::Mod);
  case Reallocates:
    return MemoryEffects::inaccessibleOrArgMemOnly() | MemoryEffects::errnoMemOnly(ModRefInfo::Mod);
  case Frees:
    return MemoryEffects::inaccessibleOrArgMemOnly();
  default:
    return MemoryEffects::unknown();
  }
}

void describe(const Family &family, Attributes &attributes) {
  StringRef letters = parameterLetters(family);
  ModRefInfo throughArguments = ModRefInfo::NoModRef;
  for (auto [position, letter] : llvm::enumerate(letters)) {
    if (ValueFacts facts = factsOfParameter(letter); facts != ValueFacts()) {
      attributes.editParam(position).add(facts);
      throughArguments |= facts.access;
    }
  }
  if (family.signature[0] == 'a')
    attributes.result.flags |= Fact::NoAlias;

  Behaviour behaviour = family.behaviour;
  attributes.memory &= memoryOf(behaviour, throughArguments);
  attributes.flags |= Attr::NoUnwind;
  if (behaviour != NoThrow)
    attributes.flags |= {Attr::WillReturn, Attr::MustProgress};
  if (behaviour <= UsesArguments)
    attributes.flags |= Attr::NoCallback;
  if (behaviour == Allocates || behaviour == AllocatesZeroed) {
    attributes.flags |=
        {Attr::Allocates, behaviour == Allocates ? Attr::AllocatesUninitialized : Attr::AllocatesZeroed};
    attributes.sizeArgument = letters.size() - 1;
    if (behaviour == AllocatesZeroed)
      attributes.countArgument = 0;
  }
  attributes.flags |= behaviour == Frees         ? Attr::Frees
                      : behaviour == Reallocates ? Attr::Reallocates
                                                 : Attr::NoFree;
}

/// Whether a call may be taken for what its callee's name or `allockind` says.
bool mayBeBuiltin(const Function &fn, Value call) {
  Attrs attrs = callAttrs(fn, call);
  return (!attrs.has(Attr::NoBuiltin) || attrs.has(Attr::Builtin)) && !fn.callSite(call).hasBundles &&
         (fn.is(call, Op::Call) || fn.is(call, Op::Invoke));
}

} // namespace

bool disables(const Subtarget &subtarget, StringRef name) {
  return subtarget.noBuiltins || llvm::is_contained(subtarget.disabledBuiltins, name);
}

Builtin builtinCalled(const Function &fn, Value call) {
  const Module &module = fn.module();
  GlobalId id = fn.directCallee(call);
  const Family *family = id ? findFamily(module, module.globals[id]) : nullptr;
  if (!family || !mayBeBuiltin(fn, call) ||
      disables(module.subtargets[fn.global().subtarget], module.globals[id].name))
    return Builtin::None;
  bool mayBeReplaced = family->behaviour == Replaceable && !callAttrs(fn, call).has(Attr::Builtin);
  return mayBeReplaced ? Builtin::None : family->builtin;
}

bool mayAllocate(const Global &function) {
  return function.attributes.has(Attr::Allocates) || function.name.starts_with("_Zn");
}

bool isRemovableAllocation(const Function &fn, Value call) {
  Attrs attrs = callAttrs(fn, call);
  if (attrs.has(Attr::Allocates) && !attrs.has(Attr::Reallocates))
    return mayBeBuiltin(fn, call);
  return attrs.has(Attr::Builtin) && builtinCalled(fn, call) == Builtin::New;
}

Value freedPointer(const Function &fn, Value call) {
  Attrs attrs = callAttrs(fn, call);
  if (attrs.has(Attr::Frees) && mayBeBuiltin(fn, call))
    for (auto [position, argument] : llvm::enumerate(fn.callArguments(call)))
      if (argumentFacts(fn, call, position).has(Fact::AllocatedPointer))
        return argument;
  return attrs.has(Attr::Builtin) && builtinCalled(fn, call) == Builtin::Delete ? fn.operand(call, 0)
                                                                                : Value();
}

unsigned describeLibraryFunctions(Module &module) {
  unsigned count = 0;
  for (GlobalId id : module.globals.ids()) {
    Global &global = module.globals[id];
    if (!global.isDeclaration || global.attributes.flags.hasAny({Attr::NoBuiltin, Attr::OptNone}))
      continue;
    const Family *family = findFamily(module, global);
    if (!family || family->behaviour == Replaceable)
      continue;
    // A declaration speaks for all its calls.
    bool isDisabled = false;
    for (SubtargetId subtarget : module.subtargets.ids())
      isDisabled |= disables(module.subtargets[subtarget], global.name);
    if (isDisabled)
      continue;
    describe(*family, global.attributes);
    global.attributesChanged = true;
    ++count;
  }
  return count;
}

bool mayIntroduce(const Function &fn, Op intrinsic) {
  StringRef name = fn.global().name;
  return name != "memset" && name != "memcpy" && name != "memmove" &&
         !disables(fn.module().subtargets[fn.global().subtarget], spelling(intrinsic));
}

} // namespace hone
