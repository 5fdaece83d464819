// Which texture each fetch reads.

#include "checks/analysis/warp/LaunchConfig.h"
#include "checks/texture/Textures.h"

using namespace clang;

namespace cudalint {

static const CallPath *rootOf(const CallPath *Path) {
  while (Path->Caller)
    Path = Path->Caller;
  return Path;
}

static bool readAlike(const Texture &A, const Texture &B) {
  return A.NormalizedRead.Value == B.NormalizedRead.Value &&
         (A.Format && B.Format ? A.Format->sameAs(*B.Format)
                               : !A.Format && !B.Format);
}

/// The object that a launch passes as `Handle`.
static const Texture *objectOf(const Term *Handle, const Launch &From,
                               const Textures &Known) {
  // An object that is made only under some condition is null otherwise.
  while (Handle->is(Op::Select) &&
         ((*Handle)[1]->isConstant(0) || (*Handle)[2]->isConstant(0)))
    Handle = (*Handle)[(*Handle)[1]->isConstant(0) ? 2 : 1];
  const auto Found = llvm::find_if(Known.All, [&](const Texture &Made) {
    return !Made.Reference &&
           llvm::is_contained(Made.Call->Arguments[0].Results, Handle);
  });
  if (Found == Known.All.end())
    return nullptr;
  // Functions that nothing in view calls may run in any order, so a variable
  // could hold an object that another of them makes.
  const CallPath *Maker = rootOf(Found->Call->Path);
  if (Maker != rootOf(From.Path))
    for (const Texture &Other : Known.All)
      if (!Other.Reference && !readAlike(Other, *Found) &&
          (rootOf(Other.Call->Path) != Maker ||
           Other.Call->Arguments[0].Value == Found->Call->Arguments[0].Value))
        return nullptr;
  return &*Found;
}

/// A binding of a reference, if all of them are read alike.
static const Texture *bindingOf(const Decl *Variable, const Textures &Known) {
  const Texture *Found = nullptr;
  for (const Texture &Made : Known.All) {
    if (!Made.Reference || !declaresSameEntity(Made.Reference, Variable))
      continue;
    if (Found && !readAlike(Made, *Found))
      return nullptr;
    Found = &Made;
  }
  return Found;
}

void addReads(Program &Unit, Textures &Into) {
  if (Into.All.empty())
    return;
  for (const Kernel &Reader : Unit.kernels()) {
    if (Reader.Guessed || !Unit.whyNotAnalysed(Reader).empty())
      continue;
    const KernelTrace &Trace = Unit.trace(Reader);
    if (Trace.Fetches.empty())
      continue;
    llvm::DenseSet<std::pair<const Texture *, const Fetch *>> Seen;
    const auto Add = [&](const Texture *From, const Fetch &Made) {
      if (!From)
        Into.Unidentified.insert(&Made);
      else if (Seen.insert({From, &Made}).second)
        Into.Reads.push_back({From, &Reader, &Made});
    };
    for (const Fetch &Made : Trace.Fetches)
      if (Made.Texture->is(Op::Region))
        Add(bindingOf(Made.Texture->About->Declaration, Into), Made);
    for (const Launch *From : Unit.launches(Reader)) {
      const Bindings Values = bind(Trace, *From);
      for (const Fetch &Made : Trace.Fetches)
        if (const Term *Handle = Values.lookup(Made.Texture))
          Add(objectOf(Handle, *From, Into), Made);
    }
  }
}

} // namespace cudalint
