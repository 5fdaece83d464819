// The entry to the analysis:
//
//   AST -> Index -> traces of kernels and of host code -> predictions
//
// Each stage is computed on first use and kept, so all checks share the work.

#ifndef CUDALINT_CHECKS_ANALYSIS_PROGRAM_H
#define CUDALINT_CHECKS_ANALYSIS_PROGRAM_H

#include "checks/analysis/ast/ParseRecord.h"
#include "checks/analysis/cuda/Launchers.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace cudalint {

class Flows;
class Index;
struct Arena;
struct KernelPrediction;
struct HostTrace;
struct Imports;
struct KernelTrace;
struct Launch;
struct ParameterRanges;

/// User code that runs once for each thread: a `__global__` function, or a
/// callable that a library launches. Each instantiation of a template is one.
struct Kernel {
  /// Where a thread starts. For a callable that is its call operator, or the
  /// library's own kernel.
  const clang::FunctionDecl *Function = nullptr;
  /// The user's definition as written. Instantiations of a template share it.
  const clang::FunctionDecl *Written = nullptr;
  /// The qualified name with template arguments, as C++ would name it.
  std::string Name;
  /// The template arguments are the front end's guess.
  bool Guessed = false;
  bool IsSampled = true;
  /// Where `Function` is a call operator: what its parameters get.
  llvm::SmallVector<Feed, 3> Feeds;

  bool isCallable() const { return isDeviceCallable(Written); }
};

/// One translation unit under analysis.
class Program {
public:
  Program(clang::ASTContext &Context, ParseRecord Record);
  ~Program();

  /// Tells it of other units, before any host code is traced.
  void import(Imports Facts);

  clang::ASTContext &context() const;
  clang::Preprocessor &preprocessor() const;

  /// Every kernel defined outside system headers, in source order. A template
  /// with no instantiation appears once, as written, and is not analysed.
  llvm::ArrayRef<Kernel> allKernels() const;

  /// The same, with only a sample of each template's instantiations. Checks
  /// read these; a fix must suit all.
  auto kernels() const {
    return llvm::make_filter_range(allKernels(),
                                   [](const Kernel &K) { return K.IsSampled; });
  }

  /// Why the kernel could not be analysed. Empty if it was.
  std::string whyNotAnalysed(const Kernel &K);

  /// The limit that kept part of an analysed kernel from being predicted. Its
  /// findings hold, but there may be more. Empty if no limit was reached.
  std::string cutoffIn(const Kernel &K);

  /// Kernels that this unit uses but does not define.
  std::vector<const clang::FunctionDecl *> externalKernels() const;

  Arena &arena();
  const Index &index() const;
  Flows &flows();
  const Imports &imports() const;
  const HostTrace &host();
  const KernelTrace &trace(const Kernel &K);
  const ParameterRanges &ranges(const Kernel &K);
  /// Whether the link step found that nothing in the project launches it.
  bool isUnlaunched(const Kernel &K) const;
  /// The ways in which the kernel is launched, here or in imported functions.
  llvm::ArrayRef<const Launch *> launches(const Kernel &K);
  /// One for each distinct setting, the one that wastes most first. Empty if
  /// the kernel was not analysed.
  llvm::ArrayRef<KernelPrediction> predictions(const Kernel &K);

  /// The unit's one `T`, made from this program on first use. It is for what a
  /// later stage would otherwise work out again for each kernel.
  template <typename T> T &memo() {
    static const char Key = 0;
    std::shared_ptr<void> &Slot = Memos[&Key];
    if (!Slot)
      Slot = std::make_shared<T>(*this);
    return *static_cast<T *>(Slot.get());
  }

private:
  struct Stages;
  std::unique_ptr<Stages> Computed;
  std::map<const void *, std::shared_ptr<void>> Memos;
};

} // namespace cudalint

#endif
