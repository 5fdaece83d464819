#include "checks/rewrite/Instantiations.h"

namespace cudalint {

std::vector<const Kernel *> instantiationsOf(Program &Unit,
                                             const Kernel &Subject) {
  std::vector<const Kernel *> Found;
  // They stand next to each other.
  const Kernel *Other = &Subject;
  while (Other != Unit.kernels().begin() &&
         Other[-1].Written == Subject.Written)
    --Other;
  for (; Other != Unit.kernels().end() && Other->Written == Subject.Written;
       ++Other)
    Found.push_back(Other);
  return Found;
}

static bool isSameEdit(const Edit &A, const Edit &B) {
  return A.Range.getAsRange() == B.Range.getAsRange() && A.Text == B.Text;
}

RewriteResult rewriteInstantiations(
    const Target &Wanted,
    llvm::function_ref<RewriteResult(const Kernel &)> Rewrite) {
  RewriteResult Result = Rewrite(Wanted.Subject);
  auto *Agreed = std::get_if<Fix>(&Result);
  for (const Kernel *Instance : instantiationsOf(Wanted.Unit, Wanted.Subject)) {
    if (!Agreed || Instance->Function == Wanted.Subject.Function)
      continue;
    if (!Wanted.Unit.whyNotAnalysed(*Instance).empty())
      return Refusal{Agreed->Rewrite,
                     "'" + Instance->Name + "' could not be analysed"};
    const RewriteResult Other = Rewrite(*Instance);
    const auto *Made = std::get_if<Fix>(&Other);
    if (!Made || !llvm::equal(Made->Edits, Agreed->Edits, isSameEdit))
      return Refusal{Agreed->Rewrite,
                     "it does not suit '" + Instance->Name + "' as well"};
    Agreed->Assumes.add(Made->Assumes);
    if (Agreed->ChangedInterfaces.empty())
      Agreed->ChangedInterfaces = Made->ChangedInterfaces;
  }
  return Result;
}

} // namespace cudalint
