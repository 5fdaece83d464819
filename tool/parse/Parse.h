#ifndef CUDALINT_TOOL_PARSE_PARSE_H
#define CUDALINT_TOOL_PARSE_PARSE_H

#include "tool/load/Toolkit.h"
#include "tool/load/Unit.h"
#include "tool/parse/dialect/ClangCommand.h"
#include "tool/parse/dialect/ErrorLog.h"
#include "tool/parse/dialect/PreprocessorLog.h"
#include "tool/parse/dialect/SourceFileSystem.h"
#include "tool/parse/precompiled/FileProbes.h"
#include "tool/parse/precompiled/Purpose.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class Sema;
} // namespace clang

namespace cudalint {

/// What is the same for every unit of a run.
struct ParseSettings {
  Toolkit Kit;
  /// Where precompiled preludes and results are kept. May be empty.
  std::string CacheDir;
  /// Whether to use precompiled headers and `takeLibraryShortcuts`.
  bool Shortcuts = true;
  /// A temporary folder for the preludes that `CacheDir` cannot take. It is
  /// made when needed. May be empty.
  std::string SpareDir;
};

/// A unit just after its last token. Valid only during the callback.
struct ParsedUnit {
  clang::Sema &Sema;
  const PreprocessorLog &Log;
  std::vector<ParseError> Errors;
  const SourceFileSystem &Files;
  /// As in its settings.
  bool Shortcuts;
  Purpose Wanted;
  /// What was left out for that purpose: instantiations of kernels, and the
  /// insides of `LeanLibraries`.
  bool LacksInstances, LacksLibraries;
};

/// A parse that has read some headers, and can go on with one unit.
struct PausedParse;

/// Reads `Headers` with the flags and the `Libraries` of `Like`, and calls
/// `Use` if a unit can go on from there.
void parseHeaders(const Unit &Like, llvm::ArrayRef<std::string> Headers,
                  const ParseSettings &Settings,
                  llvm::function_ref<void(PausedParse &)> Use);

/// Parses a unit and calls `Use`, whatever errors the source has. Fails only
/// if there is no AST to give. Adds what it asks of the disk to `Probes`.
///
/// `Paused`, unless null, was made like this unit. It serves the first parse,
/// if the unit begins with its headers.
llvm::Error parse(const Unit &U, Pass Side, Purpose Wanted,
                  const ParseSettings &Settings, const Overlay &Texts,
                  llvm::function_ref<void(const ParsedUnit &)> Use,
                  FileProbes &Probes, PausedParse *Paused);

} // namespace cudalint

#endif
