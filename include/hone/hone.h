/* hone's C interface, shaped like LLVMRunPasses. It has no global state: threads may optimize modules of
 * different contexts at once, and may share options that none of them changes. */
#ifndef HONE_HONE_H
#define HONE_HONE_H

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct HoneOpaqueOptions *HoneOptionsRef;

/* Optimizes `module` in place. `passes` is in the syntax of `-passes=`, such as "default<O2>".
 *
 * `target` may be NULL. Otherwise it supplies the triple, data layout, processor and features wherever the
 * module or a function names none. `options` may be NULL for the defaults.
 *
 * Returns NULL on success, or an error for LLVMGetErrorMessage. A module that is not valid, or a mistake in
 * `passes` or `options`, leaves the module as it was. Remarks go to the module's context. */
LLVMErrorRef HoneRunPasses(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef target,
                           HoneOptionsRef options);

HoneOptionsRef HoneCreateOptions(void);
void HoneDisposeOptions(HoneOptionsRef options);

/* Uses at most this many threads, or with 0 one for each core. The default is 1. */
void HoneOptionsSetThreads(HoneOptionsRef options, unsigned threads);

/* Sets a flag that `hone -print-passes` lists, such as "enable-pre". A switch is 0 or 1. */
void HoneOptionsSetFlag(HoneOptionsRef options, const char *name, unsigned value);

/* Whether to check the module first, which is the default. Unchecked, one that is not valid may crash. */
void HoneOptionsSetVerifyInput(HoneOptionsRef options, LLVMBool verify);

/* Whether to check each function after every pass. The default is not to. */
void HoneOptionsSetVerifyEach(HoneOptionsRef options, LLVMBool verify);

#ifdef __cplusplus
}
#endif

#endif
