#include "tool/support/InputFile.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace cudalint {

constexpr size_t MaxFileMiB = 256;
constexpr size_t MaxNesting = 200, MaxIndent = 8;

/// As for Git, a file is binary if it has a null byte near its start.
constexpr size_t BinaryProbeBytes = 4096;

static Error tooLarge() {
  return createStringError("it is larger than " + Twine(MaxFileMiB) + " MiB");
}

static Expected<std::string> readToEnd(int Descriptor, size_t Likely) {
  std::string Bytes;
  Bytes.reserve(Likely);
  for (char Chunk[1 << 16];;) {
    Expected<size_t> Size = sys::fs::readNativeFile(Descriptor, Chunk);
    if (!Size)
      return Size.takeError();
    if (*Size == 0)
      return Bytes;
    if (Bytes.size() + *Size > MaxFileMiB << 20)
      return tooLarge();
    Bytes.append(Chunk, *Size);
  }
}

Expected<std::string> readBytes(StringRef Path) {
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Path, Status))
    return errorCodeToError(Code);
  bool IsPipe = Status.type() == sys::fs::file_type::fifo_file;
  if (sys::fs::is_directory(Status))
    return createStringError("it is a folder");
  if (!sys::fs::is_regular_file(Status) && !IsPipe)
    return createStringError("it is a device or a socket");
  if (Status.getSize() > MaxFileMiB << 20)
    return tooLarge();

  // Opened so, a pipe without a writer reads as empty instead of blocking.
  int Descriptor = open(Path.str().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (Descriptor < 0)
    return errorCodeToError(errnoAsErrorCode());
  scope_exit Close([&] { close(Descriptor); });
  if (IsPipe)
    fcntl(Descriptor, F_SETFL, 0);
  Expected<std::string> Bytes = readToEnd(Descriptor, Status.getSize());
  if (Bytes && IsPipe && Bytes->empty())
    return createStringError("it is a pipe that nothing writes to");
  return Bytes;
}

static Expected<std::string> unlessBinary(std::string Bytes) {
  if (StringRef(Bytes).take_front(BinaryProbeBytes).contains('\0'))
    return createStringError("it is a binary file");
  return Bytes;
}

Expected<std::string> readSource(StringRef Path) {
  Expected<std::string> Bytes = readBytes(Path);
  if (!Bytes)
    return Bytes;
  if (hasUTF16ByteOrderMark({Bytes->data(), Bytes->size()}))
    return createStringError("it is UTF-16 or UTF-32; convert it to UTF-8");
  if (StringRef(*Bytes).starts_with("version https://git-lfs."))
    return createStringError("it is a Git LFS pointer; run 'git lfs pull'");
  return unlessBinary(std::move(*Bytes));
}

std::string decodeText(StringRef Bytes) {
  const ArrayRef<char> Raw(Bytes.data(), Bytes.size());
  if (std::string Text;
      hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Text))
    return Text;
  Bytes.consume_front("\xEF\xBB\xBF");
  return Bytes.str();
}

Expected<std::string> readText(StringRef Path) {
  Expected<std::string> Bytes = readBytes(Path);
  if (!Bytes)
    return Bytes;
  return unlessBinary(decodeText(*Bytes));
}

bool nestsTooDeeply(StringRef Text) {
  // YAML also nests by indentation, and by items that begin with items.
  for (StringRef Line : split(Text, '\n'))
    if (Line.size() - Line.ltrim(" -?:").size() > MaxIndent * MaxNesting)
      return true;
  size_t Depth = 0;
  bool Quoted = false;
  for (size_t I = 0; I < Text.size() && Depth <= MaxNesting; ++I) {
    char C = Text[I];
    // A string of JSON ends on its line, so a stray quote in YAML hides little.
    if (Quoted) {
      I += C == '\\';
      Quoted = C != '"' && C != '\n';
    } else if (C == '"') {
      Quoted = true;
    } else if (C == '[' || C == '{') {
      ++Depth;
    } else if (Depth && (C == ']' || C == '}')) {
      --Depth;
    }
  }
  return Depth > MaxNesting;
}

Expected<json::Value> parseJson(StringRef Text) {
  if (nestsTooDeeply(Text))
    return createStringError("it nests more than " + Twine(MaxNesting) +
                             " levels deep");
  Expected<json::Value> Parsed =
      json::isUTF8(Text) ? json::parse(Text) : json::parse(json::fixUTF8(Text));
  if (!Parsed)
    return createStringError("it is not JSON: " + toString(Parsed.takeError()));
  return Parsed;
}

Expected<json::Value> readJson(StringRef Path) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  return parseJson(*Text);
}

} // namespace cudalint
