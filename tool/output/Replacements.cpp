#include "tool/merge/Wording.h"
#include "tool/output/Formats.h"
#include "tool/support/Paths.h"
#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace cudalint {

static tooling::DiagnosticMessage messageAt(const Place &Where,
                                            StringRef Text) {
  tooling::DiagnosticMessage Message(asUtf8(Text));
  Message.FilePath = asUtf8(Where.File);
  Message.FileOffset = Where.Offset;
  return Message;
}

Expected<std::string> exportFixes(const Report &R, const FileReplacements &Made,
                                  Fixer::Filter Permits) {
  tooling::TranslationUnitDiagnostics Exported;
  // For each file and offset, the first finding whose fix has an edit there.
  std::map<std::string, std::map<unsigned, size_t>> Owners;
  for (const auto [Index, F] : enumerate(R.Findings)) {
    tooling::Diagnostic &D = Exported.Diagnostics.emplace_back(
        F.Check, tooling::Diagnostic::Warning, asUtf8(canonicalPath(".")));
    D.Message = messageAt(F.Where, F.Message);
    for (const Remark &Note : F.Notes)
      D.Notes.push_back(messageAt(Note.Where, Note.Message));
    const auto Fix = find_if(
        F.Fixes, [&](const FixResult &Offer) { return Permits(F, Offer); });
    if (Fix != F.Fixes.end())
      for (const FileEdit &E : Fix->Edits)
        Owners[E.File].try_emplace(E.Offset, Index);
  }

  for (const auto &[File, Edits] : Made)
    for (const tooling::Replacement &E : Edits) {
      if (!json::isUTF8(E.getReplacementText()) || !json::isUTF8(File))
        return createStringError("a fix for '" + displayPath(File) +
                                 "' has bytes that are not UTF-8, which YAML "
                                 "cannot hold; use --diff or --fix");
      const auto Owner = Owners[File].lower_bound(E.getOffset());
      tooling::Diagnostic &D =
          Exported.Diagnostics[Owner == Owners[File].end() ? 0 : Owner->second];
      if (Error Failure = D.Message.Fix[File].add(E))
        return Failure;
    }
  std::string Text;
  raw_string_ostream Stream(Text);
  yaml::Output Out(Stream);
  Out << Exported;
  return Text;
}

} // namespace cudalint
