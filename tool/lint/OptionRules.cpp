// Which values and combinations of options make sense.

#include "checks/Catalog.h"
#include "checks/check/CheckOptions.h"
#include "checks/check/Suggestion.h"
#include "tool/lint/Options.h"
#include "tool/load/CompileFlags.h"
#include "tool/load/text/FileKind.h"
#include "tool/worker/Configuration.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudalint {

static Error checkCompilerFlags(ArrayRef<std::string> Arguments) {
  CompileFlags Unused;
  CommandContext Context;
  if (Error Failure = addFlags(Unused, Arguments, "", CommaLists::No, &Context))
    return Failure;
  // Any other word may be the value of a flag that is not known here.
  for (const StringRef Word : Context.Operands)
    if (sys::fs::exists(Word) || kindOf(Word) != FileKind::Other ||
        (Word.drop_front().contains('/') && Context.Dropped.empty()))
      return createStringError("'" + Word +
                               "' is a path, but only compiler flags may "
                               "follow '--'; put it before");
  return Error::success();
}

static Error checkValues(const Options &O) {
  if (const std::string Refusal = refusalOfGlobs(O.Checks); !Refusal.empty())
    return createStringError("--checks: " + Refusal);
  const SmallVector<StringRef> Rewrites(allRewrites());
  for (const std::string &Name : O.Rewrites)
    if (!is_contained(Rewrites, Name))
      return createStringError(noSuch("rewrite", Name, Rewrites));
  if (!O.Threshold.empty() && !parseThreshold(O.Threshold))
    return createStringError("invalid value '" + O.Threshold +
                             "' for --threshold: expected " +
                             expectsThreshold(O.Threshold));
  // In `--html a.cu`, the source is taken for the option's value.
  for (const StringRef File : {O.NewBaselineFile, O.ExportFile, O.HtmlFile})
    if (kindOf(File) != FileKind::Other)
      return createStringError("'" + File +
                               "' is the name of a source, so it will not be "
                               "written; does an option lack its value?");
  return checkCompilerFlags(O.CompilerFlags);
}

static Error checkCombination(const Options &O) {
  const bool Exports = !O.ExportFile.empty();
  const bool Accepts = !O.NewBaselineFile.empty();
  const bool IsText = O.Output == Format::Text;
  const bool IsForCi = !IsText && O.Output != Format::Json;
  const std::pair<bool, StringRef> Mistakes[] = {
      {O.Quiet && O.Verbose, "--quiet and --verbose exclude each other"},
      {O.NoBaseline && !O.BaselineFile.empty(),
       "--baseline and --no-baseline exclude each other"},
      {O.Diff && O.Fix, "--diff and --fix exclude each other"},
      {Exports && (O.Diff || O.Fix),
       "--export-fixes excludes --diff and --fix"},
      {O.Diff && (!IsText || O.Explain),
       "--diff prints only the diff, so it excludes --format and --explain"},
      {O.SummaryOnly && (!IsText || O.Explain || O.Diff),
       "--summary prints only its table, so it excludes --format, --explain "
       "and --diff"},
      {IsForCi && O.Explain, "--explain needs --format=text or --format=json"},
      {IsForCi && O.ListChecks,
       "--list-checks needs --format=text or --format=json"},
      {O.UnsafeFixes && !O.makesFixes(),
       "--unsafe-fixes needs --diff or --fix, or --export-fixes"},
      {!O.Rewrites.empty() && !O.makesFixes() && O.BundleDir.empty() &&
           !O.Verify,
       "--rewrite needs --diff or --fix, or --export-fixes, --emit-bundle or "
       "--verify"},
      {O.Verify && !O.VerifiedFile.empty(),
       "--verify and --verified exclude each other"},
      {!O.Verify && !O.VerifyArguments.empty(), "--verify-arg needs --verify"},
      {Accepts && !O.BaselineFile.empty(),
       "--write-baseline and --baseline exclude each other; --write-baseline "
       "alone updates the file"},
      {Accepts && (O.makesFixes() || O.needsHarnesses()),
       "--write-baseline accepts every finding, so none is left to fix or "
       "show"},
  };
  for (const auto &[IsMade, Message] : Mistakes)
    if (IsMade)
      return createStringError(Message);
  return Error::success();
}

Error checkOptions(const Options &O) {
  if (Error Failure = checkValues(O))
    return Failure;
  return checkCombination(O);
}

} // namespace cudalint
