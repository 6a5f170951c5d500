// A libFuzzer target: any text is refused with a message, or is a pipeline whose printed form parses to
// itself.
#include "pipeline/pipeline.h"

#include "llvm/Support/ErrorHandling.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::Expected<hone::Pipeline> parsed = hone::parsePipeline({.pipeline = std::string(data, data + size)});
  if (!parsed) {
    if (llvm::toString(parsed.takeError()).empty())
      llvm::report_fatal_error("a pipeline is refused without a message");
    return 0;
  }
  std::string printed = (*parsed)->text();
  llvm::Expected<hone::Pipeline> again = hone::parsePipeline({.pipeline = printed});
  std::string result = again ? (*again)->text() : llvm::toString(again.takeError());
  if (result != printed)
    llvm::report_fatal_error(llvm::Twine("the printed pipeline '") + printed + "' comes back as: " + result);
  return 0;
}
