// A host with another LLVM is told so. This one has none of LLVM's symbols but the one for the version.
// RUN: clang -rdynamic %s -o %t && not %t %plugin 2>&1 | FileCheck %s
// CHECK: hone: error: this plugin needs LLVM 22, but its host has LLVM 23
// RUN: clang %s -o %t && not %t %plugin 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: its host has LLVM 15 or older

// The plugin exports one symbol, and holds no copy of a key by which the host tells analyses or types apart.
// RUN: llvm-nm -D --defined-only %plugin | count 1
// RUN: llvm-nm -C --defined-only %plugin | not grep -E ' llvm::.*::(Key|SetKey|Id)$'

#include <dlfcn.h>
#include <stdio.h>

struct Info {
  void *words[5];
};

void LLVMGetVersion(unsigned *major) { *major = 23; }

int main(int argc, char **argv) {
  void *plugin = dlopen(argv[argc - 1], RTLD_NOW);
  if (!plugin)
    puts(dlerror());
  else
    ((struct Info (*)(void))dlsym(plugin, "llvmGetPassPluginInfo"))();
}
