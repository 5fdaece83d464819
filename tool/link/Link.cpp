#include "tool/link/Link.h"

using namespace llvm;

namespace cudalint {

/// How many other files one unit may have parsed. A run on the tree parses
/// those with CUDA anyway.
constexpr size_t MaxCudaFiles = 48, MaxPlainFiles = 4;
constexpr size_t MaxCudaCallers = 8, MaxPlainCallers = 3;
constexpr size_t MaxDefinersTried = 4;

const UnitSummary *Link::summaryOf(const Neighbour &Wanted) {
  if (Wanted.File == File)
    return &Own;
  std::set<std::string> &Alike = Asked[Wanted.ShowsCuda];
  if (!Alike.contains(Wanted.File) &&
      Alike.size() >= (Wanted.ShowsCuda ? MaxCudaFiles : MaxPlainFiles))
    return nullptr;
  Alike.insert(Wanted.File);
  const UnitSummary *Found = Lookup(Wanted.File);
  (Found ? Consulted : Missing).insert(Wanted.File);
  return Found;
}

/// The lesser, the likelier that the definition is the one that is linked.
static auto distanceOf(const Neighbour &Definer, const Export &Function,
                       StringRef From, const External &Wanted) {
  const StringRef Path = Definer.File;
  const size_t Shared = std::ranges::mismatch(Path, From).in1 - Path.begin();
  // A project with a stub for builds without CUDA is linted for the other one.
  return std::tuple(Function.DeclaredIn != Wanted.DeclaredIn,
                    From.drop_front(Shared).count('/'), !Definer.ShowsCuda,
                    Path.drop_front(Shared).count('/'));
}

Linked Link::define(const Linked &From, StringRef Usr,
                    function_ref<bool(const Neighbour &)> IsWorthReading) {
  if (const Export *Same = From.Unit->exported(Usr))
    return {From.File, From.Unit, Same};
  const External *Wanted = From.Unit->external(Usr);
  if (!Wanted)
    return {};
  Linked Best;
  std::optional<std::tuple<bool, size_t, bool, size_t>> Least;
  for (const Neighbour &Definer : ArrayRef(Names.definersOf(From.File, *Wanted))
                                      .take_front(MaxDefinersTried)) {
    const UnitSummary *Unit =
        IsWorthReading(Definer) ? summaryOf(Definer) : nullptr;
    const Export *Function = Unit ? Unit->exported(Usr) : nullptr;
    if (!Function)
      continue;
    const auto Distance = distanceOf(Definer, *Function, From.File, *Wanted);
    if (Distance == Least)
      Best = {};
    else if (!Least || Distance < Least)
      Best = {Definer.File, Unit, Function};
    Least = std::min(Distance, Least.value_or(Distance));
  }
  return Best;
}

std::vector<Neighbour> Link::callersOf(const Linked &Called) {
  std::vector<Neighbour> All = Names.callersOf(Called.File, *Called.Function);
  const size_t Plain = count_if(All, [](auto &N) { return !N.ShowsCuda; });
  size_t WithCuda = 0;
  erase_if(All, [&](const Neighbour &N) {
    return N.ShowsCuda ? ++WithCuda > MaxCudaCallers : Plain > MaxPlainCallers;
  });
  return All;
}

const External *Link::callIn(const Neighbour &Caller, const Linked &Called) {
  const UnitSummary *Unit = summaryOf(Caller);
  const StringRef Usr = Called.body().Id.Usr;
  const External *Call = Unit ? Unit->external(Usr) : nullptr;
  if (!Call || !Call->IsCalled)
    return nullptr;
  const Linked Definition =
      define({Caller.File, Unit}, Usr, [&](const Neighbour &N) {
        return N.ShowsCuda || N.File == Called.File;
      });
  return Definition.File == Called.File ? Call : nullptr;
}

Imports Link::imports() {
  Imports Facts;
  linkValues(*this, Facts);
  linkErrors(*this, Facts);
  for (const UnusedKernel &Kernel : Own.UnusedKernels)
    if (Kernel.IsPrivate || !Names.isNamed(File, Kernel))
      Facts.Unlaunched.push_back(Kernel.Id.Usr);
  return Facts;
}

} // namespace cudalint
