// RUN: clang -Wall -Werror -std=c99 -I%root/include -isystem %llvm-include -c %s -o %t.o
// RUN: clang++ -fuse-ld=lld %t.o %build/libhone-bridge.a %build/libhone-core.a %llvm-libs -o %t
// RUN: %t | FileCheck %s

#include <hone/hone.h>

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static const char Source[] = "define i32 @f(i32 %x) {\n"
                             "  %slot = alloca i32\n"
                             "  store i32 %x, ptr %slot\n"
                             "  %y = load i32, ptr %slot\n"
                             "  ret i32 %y\n"
                             "}\n"
                             "define void @own() \"target-cpu\"=\"znver3\" { ret void }\n";

static LLVMModuleRef parse(const char *source) {
  LLVMMemoryBufferRef text = LLVMCreateMemoryBufferWithMemoryRange(source, strlen(source), "source", 1);
  LLVMModuleRef module = NULL;
  LLVMParseIRInContext2(LLVMContextCreate(), text, &module, NULL);
  return module;
}

static void show(const char *source, const char *passes, LLVMTargetMachineRef target,
                 HoneOptionsRef options) {
  LLVMModuleRef module = source ? parse(source) : NULL;
  LLVMErrorRef error = HoneRunPasses(module, passes, target, options);
  printf("result: %s\n%s", error ? LLVMGetErrorMessage(error) : "done",
         module ? LLVMPrintModuleToString(module) : "");
}

static void *optimizeToText(void *options) {
  LLVMModuleRef module = parse(Source);
  return HoneRunPasses(module, "default<O2>", NULL, options) ? NULL : LLVMPrintModuleToString(module);
}

int main(void) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMTargetMachineRef target =
      LLVMCreateTargetMachine(LLVMGetTargetFromName("x86-64"), "x86_64-unknown-linux-gnu", "haswell", "",
                              LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelDefault);

  // CHECK-LABEL: result: done
  // CHECK: target datalayout = "e-m:e
  // CHECK: target triple = "x86_64-unknown-linux-gnu"
  // CHECK: ret i32 %x
  // CHECK: #0 = { "target-cpu"="haswell" }
  // CHECK: #1 = { "target-cpu"="znver3" }
  show(Source, "sroa", target, NULL);

  // CHECK-LABEL: result: unknown pass 'sora'
  // CHECK-NOT: target triple
  // CHECK: alloca
  show(Source, "sora", target, NULL);

  // CHECK-LABEL: result: the module is not valid: Only PHI nodes may reference their own value
  show("define i32 @f() { %x = add i32 %x, 1 ret i32 %x }", "default<O2>", NULL, NULL);

  // CHECK-LABEL: result: HoneRunPasses got NULL for the module
  show(NULL, "sroa", NULL, NULL);

  // CHECK-LABEL: at once: the same
  HoneOptionsRef options = HoneCreateOptions();
  HoneOptionsSetThreads(options, 2);
  HoneOptionsSetVerifyInput(options, 0);
  HoneOptionsSetVerifyEach(options, 1);
  pthread_t thread;
  pthread_create(&thread, NULL, optimizeToText, options);
  void *here = optimizeToText(options), *there = NULL;
  pthread_join(thread, &there);
  printf("at once: %s\n", strstr(here, "ret i32 %x") && strcmp(here, there) == 0 ? "the same" : "different");

  // CHECK-LABEL: result: unknown flag 'enable-per'
  HoneOptionsSetFlag(options, "enable-per", 0);
  show(Source, "sroa", NULL, options);
  HoneDisposeOptions(options);
}
