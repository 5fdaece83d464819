#ifndef CUDALINT_TOOL_LOAD_TEXT_SOURCESCAN_H
#define CUDALINT_TOOL_LOAD_TEXT_SOURCESCAN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <set>
#include <string>
#include <vector>

namespace cudalint {

struct Include {
  std::string Name;
  bool Angled = false;
  /// Of the name.
  unsigned Offset = 0;

  bool namesCudaHeader() const;
};

/// A `__global__` function with a body, outside macro definitions.
struct WrittenKernel {
  std::string Name;
  unsigned NameOffset = 0;
  unsigned BodyOffset = 0;
};

/// A function with a body that calls CUDA or launches a kernel.
struct WrittenCaller : WrittenKernel {
  unsigned FirstCallOffset = 0;
};

/// Macros that spell `__global__`, and whether each holds a body too.
using KernelMacros = std::map<std::string, bool, std::less<>>;

/// What the tokens of a text show without preprocessing, so in every branch
/// of its conditionals.
struct SourceScan {
  std::vector<Include> Includes;
  /// A macro spells the name of a header that it includes.
  bool HasComputedInclude = false;
  std::vector<WrittenKernel> Kernels;
  /// Those that it was scanned with, and those that it defines.
  KernelMacros Macros;
  /// The name before each `<<<`; empty where an expression stands there.
  std::set<std::string> Launched;
  /// It calls a function named like those of CUDA or its libraries.
  bool CallsCuda = false;
  /// It marks code for the device with a macro of Kokkos.
  bool UsesKokkos = false;
  bool DefinesMain = false;
  bool NeedsCxx20 = false;
  /// These are about its tokens outside directives.
  bool HasCode = false, HasDeviceWord = false;
  /// It begins as a source does, and has no token or directive that C++ lacks.
  bool LexesAsCxx = true;
  /// Nothing is known of the file, so it may hold anything.
  bool IsUnreadable = false;

  /// Whether only a CUDA compiler could build it.
  bool hasCudaSyntax() const {
    return !Kernels.empty() || !Launched.empty() || UsesKokkos;
  }
  bool hasCudaCode() const { return hasCudaSyntax() || CallsCuda; }
};

SourceScan scanSource(llvm::StringRef Text, KernelMacros Known = {});

/// The outermost such functions, kernels among them.
std::vector<WrittenCaller> scanCallers(llvm::StringRef Text);

/// Whether a word is named like a function of CUDA or its libraries.
bool isCudaApiName(llvm::StringRef Name);

/// A quick test that spares most files a second scan.
bool mayUse(llvm::StringRef Text, const KernelMacros &Macros);

/// Those that `-D` flags define.
KernelMacros kernelMacrosIn(llvm::ArrayRef<std::string> MacroFlags);

/// A header's name without its folders, as Windows would match it.
std::string headerKey(llvm::StringRef Name);

/// Sees through UTF-16 too, so that such a file is refused and not overlooked.
SourceScan scanFile(llvm::StringRef Path);

} // namespace cudalint

#endif
