#include "plugin_flags.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace hone {

Expected<std::string> pluginPath(const char *command) {
  // The build tree is laid out like the installed one, and both may be moved.
  SmallString<128> link(sys::fs::getMainExecutable(command, reinterpret_cast<void *>(&pluginPath))), file;
  sys::path::append(link, "../../lib/hone-plugin.so");
  sys::path::remove_dots(link, /*remove_dot_dot=*/true);
  if (sys::fs::real_path(link, file))
    return createStringError("the plugin should be at '" + link + "', but is not built or installed");
  return file.str().str();
}

Expected<std::string> linkFlag(const char *command) {
  Expected<std::string> path = pluginPath(command);
  if (!path)
    return path;
  // lld does not even load a plugin if the cache has everything. LLVM's options are part of the cache's key,
  // and no pass of a link uses this one.
  std::string key = sys::path::filename(*path).str() + sys::Process::GetEnv("HONE_OPTIONS").value_or("");
  return formatv("-Wl,--load-pass-plugin={0},-mllvm,-rng-seed={1}", *path, xxh3_64bits(key)).str();
}

} // namespace hone
