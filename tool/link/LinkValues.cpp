// Picks the functions of other units that tell something of one unit's buffers,
// textures and launches: its callers, and what they and the unit call to set up
// or to work out what they pass.

#include "checks/analysis/cuda/Api.h"
#include "tool/link/DataFlow.h"
#include "tool/link/Link.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace cudalint {
namespace {

/// How many files lie between a unit and a function that it hears of.
constexpr unsigned MaxHops = 6;
constexpr size_t MaxFunctions = 512;

bool usesCuda(const SummaryStep &Step) {
  return Step.Does == SummaryStep::Api || Step.Does == SummaryStep::Launch;
}

/// Whether it may show how far apart a buffer's rows are taken to be.
bool mayShowRows(const SummaryStep &Step) {
  using enum ApiKind;
  return Step.Does == SummaryStep::Launch ||
         (Step.Does == SummaryStep::Api &&
          is_contained({Copy, Fill, Rows, Copy3D, CopyBatch, Fill3D, FillNode,
                        DriverRows},
                       apiFunction(Step.Callee.Name)->Kind));
}

bool mayUseCuda(const Neighbour &N) { return N.ShowsCuda && N.Does != 0; }

bool mayBeSettingUp(const Neighbour &N) { return (N.Does & SetsUp) != 0; }

class ValueLinker {
public:
  explicit ValueLinker(Link &View) : View(View) {}

  void run(Imports &Into) {
    for (const Export &Function : View.Own.Exports) {
      const Linked Own{View.File, &View.Own, &Function};
      const Slice Needs(Function.Body, usesCuda);
      if (!Function.IsKernel && none_of(Function.Body.Steps, usesCuda))
        continue;
      Users.push_back(Own);
      // Constants matter to a kernel, and to the settings of a texture.
      const bool TakesConstants =
          Function.IsKernel ||
          any_of(Function.Body.Steps, [&](const SummaryStep &Step) {
            return setsUp(Step) || (Step.Does == SummaryStep::Launch &&
                                    !View.Own.external(Step.Callee.Usr));
          });
      if (Function.IsKernel || Needs.takesInput(/*WithObjects=*/TakesConstants))
        addCallers(Own, 0, TakesConstants);
      // That of a static variable begins with its file.
      for (const Symbol &Global : Needs.globals())
        if (StringRef(Global.Usr).starts_with("c:"))
          Globals.insert(Global);
    }
    addSetUps();
    if (HasPitch)
      addPitchUsers();
    for (size_t Next = 0; Next < Users.size(); ++Next)
      addCallees(Linked(Users[Next]));
    if (!HasSetUp && !HasValues)
      return;
    for (const Linked &Function : make_second_range(Picked))
      Into.Functions.push_back(Function.body());
    for (const std::string &Usr : Roots)
      if (!Covered.contains(Usr) && !is_contained(Into.Roots, Usr))
        Into.Roots.push_back(Usr);
  }

private:
  /// Whether it is new.
  bool pick(const Linked &Function) {
    if (Function.File == View.File || Picked.size() >= MaxFunctions ||
        !Picked.try_emplace(Function.body().Id.Usr, Function).second)
      return false;
    Users.push_back(Function);
    return true;
  }

  void addCallers(const Linked &Called, unsigned Hops, bool TakesConstants) {
    const std::string &Usr = Called.body().Id.Usr;
    if (Hops == MaxHops || !Sinks.insert(Usr).second)
      return;
    const auto CallsIt = [&](const SummaryStep &Step) {
      return Step.Callee.Usr == Usr;
    };
    for (const Neighbour &File : View.callersOf(Called)) {
      if (File.File == View.File ||
          (!TakesConstants && !View.Names.graphOf(View.File).hasSetUps()) ||
          !View.callIn(File, Called))
        continue;
      const UnitSummary *Unit = View.summaryOf(File);
      for (const Export &Function : Unit->Exports) {
        if (Function.IsInlined || none_of(Function.Body.Steps, CallsIt))
          continue;
        const Linked Caller{File.File, Unit, &Function};
        const Slice Passed(Function.Body, CallsIt);
        HasValues |= Called.Function->IsKernel ||
                     (Passed.hasConstant() && TakesConstants);
        Covered.insert(Usr);
        if (pick(Caller))
          Roots.push_back(Function.Body.Id.Usr);
        if (Passed.takesInput(/*WithObjects=*/false))
          addCallers(Caller, Hops + 1, TakesConstants);
      }
    }
  }

  /// Picks a function, and what it calls, as far as they set something up.
  bool pickIfSettingUp(const Linked &Function, unsigned Hops) {
    if (!Function || Hops == MaxHops)
      return false;
    const auto [Known, IsNew] = SettingUp.try_emplace(Function.Function, false);
    if (!IsNew)
      return Known->second;
    bool Does = false;
    for (const SummaryStep &Step : Function.body().Steps) {
      Does |= setsUp(Step) || (Step.Does == SummaryStep::Call &&
                               pickCallee(Function, Step.Callee.Usr, Hops));
      HasPitch |= setsUp(Step) &&
                  is_contained({ApiKind::AllocatePitched, ApiKind::Allocate3D},
                               apiFunction(Step.Callee.Name)->Kind);
    }
    if (Does)
      pick(Function);
    HasSetUp |= Does;
    return Known->second = Does;
  }

  bool pickCallee(const Linked &From, StringRef Usr, unsigned Hops) {
    const bool Does =
        pickIfSettingUp(View.define(From, Usr, mayBeSettingUp), Hops + 1);
    if (Does)
      Covered.insert(Usr);
    return Does;
  }

  /// A function that nothing in view calls may still fill a global, or use it.
  void addUsersOfGlobals(Trait Wanted,
                         function_ref<bool(const Linked &)> Pick) {
    for (const Symbol &Global : Globals)
      for (const Neighbour &File :
           View.Names.usersOf(View.File, Global, Wanted)) {
        const UnitSummary *Unit = View.summaryOf(File);
        for (const Export &Function :
             Unit ? ArrayRef(Unit->Exports) : ArrayRef<Export>())
          if (!Function.IsInlined &&
              any_of(Function.Body.Terms,
                     [&](const SummaryTerm &Each) {
                       return Each.About == Global;
                     }) &&
              Pick({File.File, Unit, &Function}))
            Roots.push_back(Function.Body.Id.Usr);
      }
  }

  void addSetUps() {
    const Linked Own{View.File, &View.Own};
    addUsersOfGlobals(SetsUp, [&](const Linked &Function) {
      return pickIfSettingUp(Function, 0);
    });
    for (const Linked &Function : std::vector(Users)) {
      pickIfSettingUp(Function, 0);
      for (const HandedObject &Handed : Function.body().Objects)
        for (const Symbol &Constructor : Handed.Constructors)
          pickIfSettingUp(
              View.define(Function, Constructor.Usr, mayBeSettingUp), 0);
    }
    for (const External &Function : View.Own.Externals) {
      const auto [Class, Name] = StringRef(Function.Id.Name).split("::");
      // A method that sets up runs before those that the unit defines.
      if (pickIfSettingUp(View.define(Own, Function.Id.Usr, mayBeSettingUp),
                          0) &&
          !Function.IsCalled && Class != Name)
        Roots.push_back(Function.Id.Usr);
    }
  }

  /// The other users of a global, and the other methods of a class, show how
  /// its buffers are laid out.
  void addPitchUsers() {
    const auto Pick = [&](const Linked &Function) {
      return Function && any_of(Function.body().Steps, mayShowRows) &&
             pick(Function);
    };
    addUsersOfGlobals(UsesCuda, Pick);
    for (const External &Method : View.Own.Externals)
      if (!Method.IsCalled &&
          Pick(View.define({View.File, &View.Own}, Method.Id.Usr, mayUseCuda)))
        Roots.push_back(Method.Id.Usr);
  }

  /// Picks the callees that use rows, and those whose results a function
  /// hands on to CUDA.
  void addCallees(const Linked &User) {
    const FunctionSummary &Body = User.body();
    const bool IsCallee =
        User.File != View.File && !is_contained(Roots, Body.Id.Usr);
    const Slice Needs(Body, [&](const SummaryStep &Step) {
      return Step.Does == SummaryStep::Launch ||
             Sinks.contains(Step.Callee.Usr) ||
             (HasSetUp && Step.Does == SummaryStep::Api) ||
             (IsCallee && Step.Does == SummaryStep::Return);
    });
    for (const auto [Position, Step] : enumerate(Body.Steps)) {
      if (Step.Does != SummaryStep::Call)
        continue;
      if (const Linked Callee =
              HasPitch ? View.define(User, Step.Callee.Usr, mayUseCuda)
                       : Linked();
          Callee && any_of(Callee.body().Steps, mayShowRows))
        pick(Callee);
      if (!Needs.takesFrom(Position))
        continue;
      const bool TakesOnlyNumbers =
          none_of(Step.Arguments, [&](TermIndex Index) {
            return Body.Terms[Index].Type.Kind == ScalarType::Pointer;
          });
      const bool IsMethod = Step.Arguments.front() != 0;
      const Linked Supplier =
          View.define(User, Step.Callee.Usr, [&](const Neighbour &N) {
            return N.ShowsCuda || TakesOnlyNumbers || (HasSetUp && IsMethod);
          });
      if (!Supplier || Supplier.File == View.File ||
          Supplier.body().Steps.empty())
        continue;
      const bool Computes = computesValue(Supplier.body());
      HasValues |= Computes;
      if (Computes || HasSetUp)
        pick(Supplier);
    }
  }

  Link &View;
  std::map<std::string, Linked> Picked;
  /// The unit's own functions that use CUDA, and those that were picked.
  std::vector<Linked> Users;
  /// Those of `Roots` that are `Covered` are called by another.
  std::vector<std::string> Roots;
  StringSet<> Covered;
  /// Those that the unit hands to CUDA, and shares with other files.
  std::set<Symbol> Globals;
  /// The functions on the way into the unit.
  StringSet<> Sinks;
  std::map<const Export *, bool> SettingUp;
  bool HasSetUp = false, HasPitch = false, HasValues = false;
};

} // namespace

void linkValues(Link &View, Imports &Into) { ValueLinker(View).run(Into); }

} // namespace cudalint
