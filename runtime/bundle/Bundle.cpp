#include "runtime/bundle/Bundle.h"
#include "runtime/base/Files.h"
#include "runtime/base/Text.h"
#include <algorithm>
#include <openssl/sha.h>

namespace cudalint::verify {

std::string sha256(std::string_view Content) {
  unsigned char Digest[SHA256_DIGEST_LENGTH];
  SHA256(reinterpret_cast<const unsigned char *>(Content.data()),
         Content.size(), Digest);
  std::string Hex;
  for (unsigned Byte : Digest)
    Hex += text("{:02x}", Byte);
  return Hex;
}

bool Candidate::assumes(std::string_view Kind) const {
  return std::ranges::count(Assumptions, Kind, &Assumption::Kind) > 0;
}

static std::string readInside(const fs::path &Directory, const fs::path &Path) {
  if (!isInside(Directory, Directory / Path))
    throw Error("'{}' is a link that leaves the bundle",
                (Directory / Path).string());
  return readFile(Directory / Path);
}

/// Reads the files of one folder, and checks those that have a hash.
static void readFiles(const fs::path &Directory, const fs::path &Folder,
                      const std::map<std::string, std::string> &Hashes,
                      FileSet &Files) {
  for (auto &[Path, Content] : Files) {
    Content = readInside(Directory, Folder / Path);
    if (Hashes.contains(Path) && sha256(Content) != Hashes.at(Path))
      throw Error("'{}' does not match its SHA-256 in the manifest; emit the "
                  "bundle again",
                  (Directory / Folder / Path).string());
  }
}

Bundle loadBundle(const fs::path &Directory) {
  if (!fs::exists(Directory / "manifest.json"))
    throw Error("'{}' is not a bundle: it has no manifest.json",
                Directory.string());
  std::string Manifest = readInside(Directory, "manifest.json");
  Bundle B;
  try {
    B = parseManifest(Manifest);
  } catch (const Error &Failure) {
    throw Error("{}: {}", (Directory / "manifest.json").string(),
                Failure.what());
  }
  readFiles(Directory, "sources", B.Hashes, B.Sources);
  for (Kernel &K : B.Kernels)
    for (Candidate &C : K.Candidates)
      readFiles(Directory, fs::path("rewrites") / C.Id, C.Hashes, C.Files);
  return B;
}

} // namespace cudalint::verify
