// The forms in which a report leaves the program, each in a source file of its
// own. They decide nothing: what is shown, and in which order, is in `Report`.

#ifndef CUDALINT_TOOL_OUTPUT_FORMATS_H
#define CUDALINT_TOOL_OUTPUT_FORMATS_H

#include "tool/fix/Fixer.h"
#include "tool/merge/Report.h"
#include "tool/verify/Verdicts.h"
#include "tool/worker/Configuration.h"
#include "llvm/Support/raw_ostream.h"

namespace cudalint {

enum class Detail : uint8_t {
  /// A finding of low impact has one line.
  Usual,
  Full,
  /// Also why each rewrite was refused.
  Refusals,
};

/// Prints findings as Clang prints warnings, quoting the files on disk.
void printFindings(const Report &R, Detail Shown, llvm::raw_ostream &Out);

/// Prints what `--explain` shows: each kernel's global accesses and their cost.
void printAccessTables(const Report &R, llvm::raw_ostream &Out);

/// Prints the report as docs/usage.md describes it. Bytes that are not UTF-8
/// become U+FFFD.
void printJson(const Report &R, bool Explain, llvm::raw_ostream &Out);

/// Prints a ranked report as SARIF 2.1.0, with paths relative to `Root`.
/// Columns and line hashes come from the files on disk. With `AllowIncomplete`,
/// code that was not analysed does not make the run a failure.
void printSarif(const Report &R, llvm::StringRef Root, bool AllowIncomplete,
                llvm::raw_ostream &Out);

/// Prints findings and troubles as the workflow commands of GitHub Actions,
/// with paths relative to `Root`.
void printAnnotations(const Report &R, llvm::StringRef Root,
                      llvm::raw_ostream &Out);

/// One page that needs no other file: each finding with its source, its
/// warp's lanes over sectors, and each fix's diff and verdict.
std::string htmlPage(const Report &R, const Verdicts &Measured);

/// The findings as the YAML of clang-tidy's `--export-fixes`, with the
/// replacements `Made`. `Permits` says which fixes those came from.
llvm::Expected<std::string> exportFixes(const Report &R,
                                        const FileReplacements &Made,
                                        Fixer::Filter Permits);

/// Prints every check, whether it is on, and the values of its options.
void printChecks(const CheckSettings &Settings, llvm::raw_ostream &Out);
void printChecksAsJson(const CheckSettings &Settings, llvm::raw_ostream &Out);

} // namespace cudalint

#endif
