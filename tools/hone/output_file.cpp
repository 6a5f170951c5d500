#include "output_file.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <filesystem>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace hone {

/// Follows symbolic links, even to a file that does not exist yet. Returns nothing for a link to an open
/// file, such as /dev/stdout: whoever holds that file must see what is written.
static std::optional<std::string> followLinks(std::filesystem::path path) {
  constexpr unsigned MaxLinks = 40;
  std::error_code error;
  for (unsigned links = 0; links < MaxLinks; ++links) {
    std::filesystem::path next = std::filesystem::read_symlink(path, error);
    if (error)
      return path.string();
    if (StringRef(std::filesystem::canonical(path.parent_path(), error).native()).starts_with("/proc/"))
      break;
    path = path.parent_path() / next;
  }
  return std::nullopt;
}

OutputFile::~OutputFile() {
  if (out) {
    out->flush();
    out->clear_error();
  }
  if (!temporary.empty())
    std::ignore = fs::remove(temporary);
}

Error OutputFile::failure(std::error_code cause) const {
  if (!cause)
    return Error::success();
  return createStringError("cannot write " + (name == "-" ? "to standard output" : "'" + name + "'") + ": " +
                           cause.message());
}

std::error_code OutputFile::openTemporary(const fs::file_status &existing) {
  if (fs::exists(existing))
    if (std::error_code error = fs::access(target, fs::AccessMode::Write))
      return error;
  // The folder is no part of the pattern, since its name may hold a "%".
  SmallString<32> leaf;
  fs::createUniquePath("hone-%%%%%%%%%%%%.tmp", leaf, /*MakeAbsolute=*/false);
  SmallString<128> path = sys::path::parent_path(target);
  sys::path::append(path, leaf);
  sys::RemoveFileOnSignal(path);
  int descriptor = -1;
  if (std::error_code error = fs::openFileForWrite(path, descriptor, fs::CD_CreateNew))
    return error;
  temporary = path.str();
  out.emplace(descriptor, /*shouldClose=*/true);
  return fs::exists(existing) ? fs::setPermissions(descriptor, existing.permissions()) : std::error_code();
}

Error OutputFile::open(const std::string &path) {
  name = path;
  fs::file_status existing;
  if (name != "-" && (fs::status(name, existing) || fs::is_regular_file(existing))) {
    if (std::optional<std::string> file = followLinks(name)) {
      target = *file;
      return failure(openTemporary(existing));
    }
  }
  std::error_code error;
  out.emplace(name, error, fs::OF_Append);
  return failure(error);
}

Error OutputFile::commit() {
  temporary.empty() ? out->flush() : out->close();
  if (out->has_error() || temporary.empty())
    return failure(out->error());
  if (std::error_code error = fs::rename(temporary, target))
    return failure(error);
  sys::DontRemoveFileOnSignal(std::exchange(temporary, {}));
  return Error::success();
}

} // namespace hone
