#include "tool/output/Replacements.h"
#include "tool/fix/EditSet.h"
#include "tool/fix/MatchLines.h"
#include "tool/merge/Wording.h"
#include "tool/support/Paths.h"
#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace cudalint {

std::vector<FileEdit> joinTouching(ArrayRef<FileEdit> Edits) {
  std::vector<FileEdit> Sorted = Edits;
  stable_sort(Sorted, [](const FileEdit &A, const FileEdit &B) {
    return std::tie(A.File, A.Offset, A.Length) <
           std::tie(B.File, B.Offset, B.Length);
  });
  std::vector<FileEdit> Joined;
  for (const auto [Index, E] : enumerate(Sorted)) {
    if (Index > 0 && E.Length != 0 && E == Sorted[Index - 1])
      continue;
    if (Joined.empty() || Joined.back().File != E.File ||
        Joined.back().Offset + Joined.back().Length != E.Offset) {
      Joined.push_back(E);
      continue;
    }
    Joined.back().Length += E.Length;
    Joined.back().Text += E.Text;
  }
  return Joined;
}

namespace {

/// The edits to one file, and for the offset of each the finding that made it.
struct Proposal {
  std::vector<FileEdit> Edits;
  std::map<unsigned, size_t> Owners;
};

} // namespace

/// With their endings, and then an empty one at the end of the text.
static std::vector<StringRef> linesOf(StringRef Text) {
  std::vector<StringRef> Lines;
  do {
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
    Text = Text.drop_front(Lines.back().size());
  } while (!Lines.back().empty());
  return Lines;
}

/// Leaves out the words at both ends that stay, among which may be a comment
/// that is not UTF-8. `Old` lies within the text before the change.
static FileEdit editOf(const FileChange &Change, StringRef Old, StringRef New) {
  constexpr StringLiteral Spaces = " \t\r\n";
  const size_t Head = std::ranges::mismatch(Old, New).in1 - Old.begin();
  const size_t Skipped = Old.take_front(Head).find_last_of(Spaces) + 1;
  Old = Old.drop_front(Skipped);
  New = New.drop_front(Skipped);
  size_t Tail =
      std::mismatch(Old.rbegin(), Old.rend(), New.rbegin(), New.rend()).first -
      Old.rbegin();
  Tail -= std::min(Tail, Old.take_back(Tail).find_first_of(Spaces));
  return {Change.File, unsigned(Old.data() - Change.Before.data()),
          unsigned(Old.size() - Tail), New.drop_back(Tail).str()};
}

/// An edit for each stretch of lines that differ.
static std::vector<FileEdit> lineEdits(const FileChange &Change) {
  const std::vector<StringRef> Old = linesOf(Change.Before);
  const std::vector<StringRef> New = linesOf(Change.After);
  std::vector<LineMatch> Matches =
      matchLines(ArrayRef(Old).drop_back(), ArrayRef(New).drop_back());
  Matches.emplace_back(Old.size() - 1, New.size() - 1);
  std::vector<FileEdit> Edits;
  const char *From = Old.front().begin(), *To = New.front().begin();
  for (const auto &[Left, Right] : Matches) {
    if (From != Old[Left].begin() || To != New[Right].begin())
      Edits.push_back(editOf(Change, StringRef(From, Old[Left].begin() - From),
                             StringRef(To, New[Right].begin() - To)));
    From = Old[Left].end();
    To = New[Right].end();
  }
  return Edits;
}

static bool makes(ArrayRef<FileEdit> Edits, const FileChange &Change) {
  EditSet Set;
  return Set.add(Edits) == EditSet::Outcome::Added &&
         Set.apply(Change.File, Change.Before) == Change.After;
}

static tooling::DiagnosticMessage messageAt(const Place &Where,
                                            StringRef Text) {
  tooling::DiagnosticMessage Message(asUtf8(Text));
  Message.FilePath = asUtf8(Where.File);
  Message.FileOffset = Where.Offset;
  return Message;
}

Expected<std::string> exportFixes(
    const Report &R, ArrayRef<FileChange> Changes,
    function_ref<bool(const ReportedFinding &, const FixResult &)> Permits) {
  tooling::TranslationUnitDiagnostics Exported;
  std::map<std::string, Proposal> Proposals;
  EditSet Taken;
  for (const auto [Index, F] : enumerate(R.Findings)) {
    tooling::Diagnostic &D = Exported.Diagnostics.emplace_back(
        F.Check, tooling::Diagnostic::Warning, asUtf8(canonicalPath(".")));
    D.Message = messageAt(F.Where, F.Message);
    for (const Remark &Note : F.Notes)
      D.Notes.push_back(messageAt(Note.Where, Note.Message));
    const auto Fix = find_if(
        F.Fixes, [&](const FixResult &Offer) { return Permits(F, Offer); });
    if (Fix == F.Fixes.end() ||
        Taken.add(Fix->Edits) != EditSet::Outcome::Added)
      continue;
    for (const FileEdit &E : Fix->Edits) {
      Proposal &P = Proposals[E.File];
      if (P.Owners.try_emplace(E.Offset, Index).first->second == Index ||
          !is_contained(P.Edits, E))
        P.Edits.push_back(E);
    }
  }

  for (const FileChange &Change : Changes) {
    const Proposal &P = Proposals[Change.File];
    std::vector<FileEdit> Edits = joinTouching(P.Edits);
    // A fix was dropped, or was worked out again on code that another changed.
    if (!makes(Edits, Change))
      Edits = lineEdits(Change);
    for (const FileEdit &E : Edits) {
      if (!json::isUTF8(E.Text) || !json::isUTF8(E.File))
        return createStringError("a fix for '" + displayPath(E.File) +
                                 "' has bytes that are not UTF-8, which YAML "
                                 "cannot hold; use --diff or --fix");
      const auto Owner = P.Owners.lower_bound(E.Offset);
      tooling::Diagnostic &D =
          Exported.Diagnostics[Owner == P.Owners.end() ? 0 : Owner->second];
      if (Error Failure = D.Message.Fix[E.File].add(
              tooling::Replacement(E.File, E.Offset, E.Length, E.Text)))
        return Failure;
    }
  }
  std::string Text;
  raw_string_ostream Stream(Text);
  yaml::Output Out(Stream);
  Out << Exported;
  return Text;
}

} // namespace cudalint
