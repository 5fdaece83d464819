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

EditSet::Outcome EditSet::add(ArrayRef<FileEdit> Fix) {
  std::vector<FileEdit> New;
  for (const FileEdit &E : Fix) {
    ArrayRef<FileEdit> Present;
    if (auto Found = ByFile.find(E.File); Found != ByFile.end())
      Present = Found->second;
    if (is_contained(Present, E) || (E.Length && is_contained(New, E)))
      continue;
    if (any_of(Present,
               [&](const FileEdit &Other) {
                 return interfere(E, Other) &&
                        (overlap(E, Other) || !is_contained(Fix, Other));
               }) ||
        any_of(New, [&](const FileEdit &Other) { return overlap(E, Other); }))
      return Outcome::Conflict;
    New.push_back(E);
  }
  for (const FileEdit &E : New)
    ByFile[E.File].push_back(E);
  return New.empty() ? Outcome::AlreadyThere : Outcome::Added;
}

std::vector<std::string> EditSet::files() const {
  auto Names = make_first_range(ByFile);
  return {Names.begin(), Names.end()};
}

std::string EditSet::apply(const std::string &File, StringRef Text) const {
  std::vector<FileEdit> Edits = ByFile.at(File);
  // One fix's insertions at one place keep their order.
  stable_sort(Edits, [](const FileEdit &A, const FileEdit &B) {
    return std::tie(A.Offset, A.Length) < std::tie(B.Offset, B.Length);
  });
  std::string Result;
  size_t Copied = 0;
  for (const FileEdit &E : Edits) {
    Result += Text.slice(Copied, E.Offset);
    Result += E.Text;
    Copied = E.Offset + E.Length;
  }
  Result += Text.substr(Copied);
  return Result;
}

} // namespace cudalint
