#include "tool/fix/EditSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint {

static bool overlap(const FileEdit &A, const FileEdit &B) {
  return A.File == B.File && A.Offset < B.Offset + B.Length &&
         B.Offset < A.Offset + A.Length;
}

/// Whether edits of different fixes interfere. An insertion at the edge of
/// another's edit may have been meant for the text that it replaces.
static bool interfere(const FileEdit &A, const FileEdit &B) {
  if (A.Length && B.Length)
    return overlap(A, B);
  return A.Offset <= B.Offset + B.Length && B.Offset <= A.Offset + A.Length;
}

SmallVector<const FileEdit *> EditSet::around(const Sorted &Edits,
                                              const FileEdit &E) {
  // No two overlap, so they are in order of their ends too.
  SmallVector<const FileEdit *> Near;
  for (auto It = Edits.upper_bound({E.Offset + E.Length, UINT_MAX});
       It != Edits.begin();) {
    const FileEdit &Other = (--It)->second;
    if (Other.Offset + Other.Length < E.Offset)
      break;
    Near.push_back(&Other);
  }
  return Near;
}

EditSet::Outcome EditSet::add(ArrayRef<FileEdit> Fix) {
  std::map<std::string, Sorted> New;
  for (const FileEdit &E : Fix) {
    SmallVector<const FileEdit *> Present, Own;
    if (auto Found = ByFile.find(E.File); Found != ByFile.end())
      Present = around(Found->second, E);
    if (auto Found = New.find(E.File); Found != New.end())
      Own = around(Found->second, E);
    if (is_contained(make_pointee_range(Present), E) ||
        (E.Length && is_contained(make_pointee_range(Own), E)))
      continue;
    if (any_of(Present,
               [&](const FileEdit *Other) {
                 return interfere(E, *Other) &&
                        (overlap(E, *Other) || !is_contained(Fix, *Other));
               }) ||
        any_of(Own, [&](const FileEdit *Other) { return overlap(E, *Other); }))
      return Outcome::Conflict;
    New[E.File].insert({{E.Offset, E.Length}, E});
  }
  for (const auto &[File, Edits] : New)
    for (const auto &Entry : Edits)
      ByFile[File].insert(Entry);
  return New.empty() ? Outcome::AlreadyThere : Outcome::Added;
}

std::vector<std::string> EditSet::files() const {
  auto Names = make_first_range(ByFile);
  return {Names.begin(), Names.end()};
}

std::string EditSet::apply(const std::string &File, StringRef Text) const {
  std::string Result;
  size_t Copied = 0;
  for (const FileEdit &E : make_second_range(ByFile.at(File))) {
    Result += Text.slice(Copied, E.Offset);
    Result += E.Text;
    Copied = E.Offset + E.Length;
  }
  Result += Text.substr(Copied);
  return Result;
}

FileReplacements EditSet::replacements() const {
  FileReplacements All;
  for (const auto &[File, Edits] : ByFile) {
    std::vector<FileEdit> Joined;
    for (const FileEdit &E : make_second_range(Edits)) {
      if (Joined.empty() ||
          Joined.back().Offset + Joined.back().Length != E.Offset)
        Joined.push_back({.Offset = E.Offset});
      Joined.back().Length += E.Length;
      Joined.back().Text += E.Text;
    }
    for (const FileEdit &E : Joined)
      cantFail(All[File].add({File, E.Offset, E.Length, E.Text}));
  }
  return All;
}

} // namespace cudalint
