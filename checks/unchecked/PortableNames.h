#ifndef CUDALINT_CHECKS_UNCHECKED_PORTABLENAMES_H
#define CUDALINT_CHECKS_UNCHECKED_PORTABLENAMES_H

#include "checks/analysis/Program.h"
#include "checks/analysis/ast/WrittenFile.h"

namespace cudalint {

/// The names behind which a project hides CUDA, so that it also builds for
/// other GPUs. Get it from `Program::memo`.
class PortableNames {
public:
  explicit PortableNames(Program &Unit);

  /// What code at a place calls one of CUDA's names. Empty if its file hides
  /// CUDA and has no name for this one.
  std::string spell(llvm::StringRef Name, clang::SourceLocation Place);

private:
  struct Alias {
    std::string Name;
    clang::SourceLocation Defined;
  };

  void addMacros();
  void addDeclarations(const clang::DeclContext *Scope);
  bool namesCuda(clang::SourceLocation Place);

  Program &Unit;
  /// By CUDA's name.
  llvm::StringMap<Alias> Aliases;
  /// A macro that puts "cuda" before its argument.
  std::optional<Alias> Prefixer;
};

} // namespace cudalint

#endif
