// A JIT on LLVM's ORC that has hone optimize each module before it is compiled. See docs/library.md.
#include <hone/hone.h>

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>

#include <stdio.h>
#include <stdlib.h>

// What a simple front end would emit for `square(x) + square(x)`.
static const char Source[] = "define internal i32 @square(i32 %x) {\n"
                             "  %slot = alloca i32\n"
                             "  store i32 %x, ptr %slot\n"
                             "  %y = load i32, ptr %slot\n"
                             "  %product = mul i32 %y, %y\n"
                             "  ret i32 %product\n"
                             "}\n"
                             "define i32 @twoSquares(i32 %x) {\n"
                             "  %a = call i32 @square(i32 %x)\n"
                             "  %b = call i32 @square(i32 %x)\n"
                             "  %sum = add i32 %a, %b\n"
                             "  ret i32 %sum\n"
                             "}\n";

static void fail(const char *message) {
  fprintf(stderr, "jit: %s\n", message);
  exit(EXIT_FAILURE);
}

static void check(LLVMErrorRef error) {
  if (error)
    fail(LLVMGetErrorMessage(error));
}

static LLVMErrorRef optimize(void *target, LLVMModuleRef module) {
  LLVMErrorRef error = HoneRunPasses(module, "default<O2>", target, NULL);
  LLVMDumpModule(module);
  return error;
}

static LLVMErrorRef transform(void *target, LLVMOrcThreadSafeModuleRef *module,
                              LLVMOrcMaterializationResponsibilityRef responsibility) {
  (void)responsibility;
  return LLVMOrcThreadSafeModuleWithModuleDo(*module, optimize, target);
}

// A module from a JIT's front end seldom names its target, so hone is told about the host.
static LLVMTargetMachineRef describeHost(const char *triple) {
  LLVMTargetRef target;
  char *problem;
  if (LLVMGetTargetFromTriple(triple, &target, &problem))
    fail(problem);
  char *cpu = LLVMGetHostCPUName(), *features = LLVMGetHostCPUFeatures();
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      target, triple, cpu, features, LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelJITDefault);
  LLVMDisposeMessage(cpu);
  LLVMDisposeMessage(features);
  return machine;
}

static LLVMOrcThreadSafeModuleRef parseSource(void) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef text = LLVMCreateMemoryBufferWithMemoryRange(Source, sizeof Source - 1, "source", 1);
  LLVMModuleRef module;
  char *problem;
  if (LLVMParseIRInContext2(context, text, &module, &problem))
    fail(problem);
  LLVMDisposeMemoryBuffer(text);
  LLVMOrcThreadSafeContextRef owner = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context);
  LLVMOrcThreadSafeModuleRef result = LLVMOrcCreateNewThreadSafeModule(module, owner);
  LLVMOrcDisposeThreadSafeContext(owner);
  return result;
}

int main(void) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMOrcLLJITRef jit;
  check(LLVMOrcCreateLLJIT(&jit, NULL));
  LLVMTargetMachineRef host = describeHost(LLVMOrcLLJITGetTripleString(jit));
  LLVMOrcIRTransformLayerSetTransform(LLVMOrcLLJITGetIRTransformLayer(jit), transform, host);
  check(LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit), parseSource()));

  LLVMOrcExecutorAddress address;
  check(LLVMOrcLLJITLookup(jit, &address, "twoSquares"));
  printf("twoSquares(5) = %d\n", ((int (*)(int))address)(5));

  check(LLVMOrcDisposeLLJIT(jit));
  LLVMDisposeTargetMachine(host);
}
