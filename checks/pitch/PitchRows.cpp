// pitch-rows: reaches a row by adding bytes to a `char` pointer.
//
//   a[y * width + x]  ->  row `(char *)a + y * pitch`, column `x`

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/warp/LaunchConfig.h"
#include "checks/pitch/PitchElements.h"
#include "checks/pitch/PitchFixes.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/Sums.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

static constexpr llvm::StringLiteral HiddenRows =
    "part of an index is chosen or loaded, and may hold whole rows";

namespace {

/// Rewrites pointer steps that use a wrong stride.
struct RowRewriter {
  const KernelTrace &Trace;
  Pitches &View;
  Editor &Edits;
  std::vector<RowStep> &Found;
  /// The wrong stride, in the step's elements.
  Polynomial Stride;
  /// What to write in its place. Empty if it is right, once it counts bytes.
  std::string Pitch;

  std::optional<Polynomial> valueOf(const Expr *E) {
    const Term *Value = Trace.Values.lookup(E);
    return Value ? std::optional(View.exact(Value)) : std::nullopt;
  }

  bool holdsStride(const Polynomial &Value) const {
    if (const auto Length = Stride.constant())
      return llvm::any_of(Value.products(), [&](const auto &Entry) {
        return Entry.first.empty() ? std::abs(Entry.second) >= *Length
                                   : std::abs(Entry.second) == *Length;
      });
    return llvm::any_of(
        Stride.products().rbegin()->first,
        [&](const Term *Factor) { return Value.mentions(Factor); });
  }

  /// Whether a value may hold whole rows in a way that no sum shows.
  bool mayHideRows(const Term *Value) {
    bool Hides = false;
    walk(Value, [&](const Term *Part) {
      if (Part->is(Op::Select))
        Hides |= holdsStride(View.exact((*Part)[1])) ||
                 holdsStride(View.exact((*Part)[2]));
      Hides |=
          llvm::is_contained({Op::Load, Op::Data, Op::Unknown, Op::ExitValue},
                             Part->Kind) ||
          (Part->is(Op::Recurrence) && !stepOf(Part));
      return !Part->isComparison() && !Part->is(Op::Rem);
    });
    return Hides;
  }

  /// The addend in bytes, if the stride is one of its factors.
  std::optional<std::string> asRows(const Expr *Value) {
    SmallVector<std::string> Parts;
    bool Found = false;
    for (const Expr *Factor : factorsOf(Value)) {
      const bool IsStride = !Found && valueOf(Factor) == Stride;
      Found |= IsStride;
      Parts.push_back(IsStride && !Pitch.empty() ? Pitch
                                                 : asFactor(Factor, Edits));
    }
    return Found ? std::optional(llvm::join(Parts, " * ")) : std::nullopt;
  }

  /// Whether a column is below zero, and so counts back from a row's end.
  bool isNegative(const Polynomial &Column, const Expr *Site) {
    const auto NeverPositive = [](const Polynomial &Value) {
      return llvm::all_of(Value.products(),
                          [](const auto &Entry) { return Entry.second < 0; });
    };
    if (!Column.products().empty() && NeverPositive(Column))
      return true;
    for (const Access &A : Trace.Accesses)
      if (holds(A.Site, Site))
        for (const Term *Test : conjuncts(A.Guard))
          if (Test->isComparison() && !Test->is(Op::Equal)) {
            const bool Strict =
                Test->is(Op::Less) || Test->is(Op::LessUnsigned);
            const Polynomial BelowZero = View.exact((*Test)[0]) -
                                         View.exact((*Test)[1]) -
                                         Polynomial(Strict ? 0 : 1);
            if (NeverPositive(Column - BelowZero))
              return true;
          }
    return false;
  }

  void rewrite(const Step &Taken) {
    const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Taken.Site);
    const auto *Binary = dyn_cast<BinaryOperator>(Taken.Site);
    const Expr *Pointer = Subscript ? Subscript->getBase() : Binary->getLHS();
    const Expr *Index = Subscript ? Subscript->getIdx() : Binary->getRHS();
    if (!Pointer->getType()->isPointerType())
      std::swap(Pointer, Index);
    const bool Assigns = isa<CompoundAssignOperator>(Taken.Site);
    const bool Backwards = Binary && (Binary->getOpcode() == BO_Sub ||
                                      Binary->getOpcode() == BO_SubAssign);
    const auto Addends =
        addendsOf(Index, Taken.Path->Function, [&](const Expr *E) {
          const auto Value = valueOf(E);
          return Value && *Value != Stride && holdsStride(*Value);
        });

    // A stride by itself is a row in `i + w`, but a column in `w - 1 - x`.
    Polynomial Columns;
    for (const Addend &Part : Addends)
      if (const auto Value = valueOf(Part.Value); Value && !holdsStride(*Value))
        Columns = Columns + *Value * Polynomial(Part.Subtracted ? -1 : 1);
    const bool BareIsRow =
        Pitch.empty() || (Addends.size() == 1 && (Assigns || Subscript)) ||
        llvm::any_of(Columns.products(), [](const auto &Entry) {
          return !Entry.first.empty() && Entry.second > 0;
        });
    SmallVector<std::pair<std::string, bool>> Rows;
    SmallVector<std::pair<std::string, bool>> Rest;
    SmallVector<const Expr *> Inputs = {Pointer};
    Polynomial Column;
    for (const Addend &Part : Addends) {
      const auto Value = valueOf(Part.Value);
      const bool IsColumn = Value == Stride && !BareIsRow && Addends.size() > 1;
      const bool Subtracted = Part.Subtracted != Backwards;
      if (Value && (IsColumn || !holdsStride(*Value)))
        Column = Column + *Value * Polynomial(Subtracted ? -1 : 1);
      if (Value && !Pitch.empty() && !holdsStride(*Value) &&
          mayHideRows(Trace.Values.lookup(Part.Value))) {
        Edits.refuse(HiddenRows.str());
      } else if (Value && (IsColumn || !holdsStride(*Value))) {
        Rest.emplace_back(asFactor(Part.Value, Edits), Subtracted);
      } else if (const auto Bytes = asRows(Part.Value);
                 Bytes && (Value != Stride || BareIsRow)) {
        Rows.emplace_back(*Bytes, Subtracted);
        Inputs.push_back(Part.Value);
      } else {
        Edits.refuse(
            "an index is not plainly a row times the stride plus a column");
      }
    }
    if (Rows.empty())
      return;
    if (!Pitch.empty() && isNegative(Column, Taken.Site))
      Edits.refuse("an index counts back from the end of a row, which padding "
                   "would part from the next");
    Found.push_back({.Site = Taken.Site,
                     .Holder = Taken.Path->Function,
                     .Pointer = Pointer,
                     .Inputs = Inputs,
                     .Column = Rest});
    spellRow(Taken, Rows, Found.back());
  }

  void spellRow(const Step &Taken,
                SmallVector<std::pair<std::string, bool>> Rows, RowStep &To) {
    const Expr *Pointer = To.Pointer;
    const QualType Element = Pointer->getType()->getPointeeType();
    const std::string Const = Element.isConstQualified() ? "const " : "";
    const std::string Type =
        spellElement(Element, Pointer, Taken.Path->Function);
    const bool Assigns = isa<CompoundAssignOperator>(Taken.Site);
    if (Type.empty() || Element.isVolatileQualified() || Element->isArrayType())
      Edits.refuse("the type of the elements has no name here");
    if (Assigns && !variableNamedBy(Pointer))
      Edits.refuse("the pointer that is advanced is no plain variable");

    const bool IsBytes =
        Element->isCharType() && Type.find("char") != std::string::npos;
    const std::string Start =
        isa<CastExpr>(Pointer->IgnoreImplicit()) ||
                isa<BinaryOperator>(Pointer->IgnoreImplicit())
            ? Edits.text(Pointer)
            : asOperand(Pointer, Edits);
    Rows.insert(
        Rows.begin(),
        {IsBytes ? Start : "(" + Const + "char *)" + asOperand(Pointer, Edits),
         false});
    To.Type = Const + Type + " *";
    To.Row =
        IsBytes ? spellSum(Rows) : "(" + To.Type + ")(" + spellSum(Rows) + ")";
  }
};

} // namespace

static Assumptions changesIn(const FunctionDecl *Function) {
  const std::string Quoted = "'" + Function->getNameAsString() + "'";
  return {{Assumption::Behaviour, "changes which elements " + Quoted + " uses"},
          {Assumption::Callers, "assumes that no code out of view gives " +
                                    Quoted + " rows of another kind"}};
}

/// Whether the step's text also runs where `IsFaulty` does not hold.
static bool
hasOtherUses(Program &Unit, const Step &Taken,
             llvm::function_ref<bool(const Step &, LaunchContext)> IsFaulty) {
  for (const Kernel &K : Unit.allKernels()) {
    if (!Unit.whyNotAnalysed(K).empty())
      continue;
    for (const Step &Other : Unit.trace(K).Steps)
      if (Other.Site->getSourceRange() == Taken.Site->getSourceRange() &&
          (Unit.launches(K).empty() ||
           llvm::any_of(Unit.launches(K), [&](const Launch *From) {
             return !IsFaulty(Other, {&K, From});
           })))
        return true;
  }
  return false;
}

RewriteResult stepInBytes(Program &Unit, const WrongStep &Fault,
                          ArrayRef<WrongStep> All, std::vector<RowStep> &Rows) {
  if (!Fault.Where.Subject || Fault.Divisor != 1)
    return Refusal{PitchRows.str(),
                   Fault.Where.Subject
                       ? "the kernel is not given the pitch in bytes"
                       : "only kernels' arithmetic is rewritten"};
  const KernelTrace &Trace = Unit.trace(*Fault.Where.Subject);
  Pitches View(Pitches(Unit), bind(Trace, *Fault.Where.From));
  Editor Edits(Unit.context());
  if (hasOtherUses(Unit, *Fault.Taken,
                   [&](const Step &Other, LaunchContext Where) {
                     return Unit.arena().Types.sizeOf(Other.Element) == 1 ||
                            llvm::any_of(All, [&](const WrongStep &Known) {
                              return Known.Taken == &Other &&
                                     Known.Where.From == Where.From &&
                                     Known.Divisor == 1;
                            });
                   }))
    Edits.refuse("the same code is also given strides in elements");
  const size_t Before = Rows.size();
  RowRewriter{Trace, View, Edits, Rows, View.exact(Fault.Buffer->Pitch), ""}
      .rewrite(*Fault.Taken);
  if (Rows.size() == Before)
    Edits.refuse("the pitch is no factor of the index");
  return Edits.finish({.Rewrite = PitchRows.str(),
                       .Title = "add the pitch in bytes",
                       .Assumes = changesIn(Fault.Taken->Path->Function)});
}

namespace {

/// A pointer parameter of a kernel, under one launch.
struct Passing {
  const Launch *From;
  const Term *Pointer;
  Pitches View;
  const Allocation *Buffer;
};

} // namespace

static unsigned offsetOfLeaf(Program &Unit, const Kernel &Subject,
                             size_t Parameter, size_t Field) {
  return Unit.arena()
      .Types.of(Subject.Function->getParamDecl(Parameter)->getType())
      .Leaves[Field]
      .Offset;
}

/// The kernel's name for the pitch, if every launch passes it the same way.
static std::string findPitchParameter(const KernelTrace &Trace,
                                      std::deque<Passing> &Passings,
                                      Program &Unit, const Kernel &Subject,
                                      PaddedRows &Place) {
  for (const auto [Index, Symbols] : llvm::enumerate(Trace.Parameters))
    for (const auto [Field, Symbol] : llvm::enumerate(Symbols))
      if (!Symbol->About->Declaration->getName().empty() &&
          !mayChange(Subject.Function->getBody(),
                     Subject.Function->getParamDecl(Index)) &&
          Unit.arena().Types.sizeOf(Symbol->About->Type) >= 4 &&
          llvm::all_of(Passings, [&](Passing &Each) {
            return Each.View.exact(Each.From->Arguments[Index][Field]) ==
                   Each.View.exact(Each.Buffer->Pitch);
          })) {
        Place.Pitch = Index;
        Place.PitchOffset = offsetOfLeaf(Unit, Subject, Index, Field);
        // A row's offset in bytes may not fit where its index did.
        return (Unit.arena().Types.sizeOf(Symbol->About->Type) < 8 ? "(size_t)"
                                                                   : "") +
               Symbol->About->Name;
      }
  return "";
}

/// Adds a parameter after the pointer's, in each declaration and each launch.
static std::string addPitchParameter(Program &Unit, const Kernel &Subject,
                                     const ParmVarDecl *Pointer,
                                     std::deque<Passing> &Passings,
                                     Editor &Edits) {
  const LaunchSites Launches = findLaunchSites(Unit, Subject);
  if (!Launches.Incomplete.empty())
    Edits.refuse("the kernel needs a pitch parameter, but " +
                 Launches.Incomplete);
  const unsigned Position = Pointer->getFunctionScopeIndex();
  const std::string Pitch =
      Edits.freshName(withSuffix(Pointer->getName(), "pitch"), Subject.Written);
  for (const FunctionDecl *Declared : Subject.Written->redecls()) {
    if (Declared->getNumParams() != Subject.Function->getNumParams() ||
        Declared->getParamDecl(Position)->hasDefaultArg()) {
      Edits.refuse("the kernel has default arguments or a parameter pack");
      return Pitch;
    }
    Edits.insertAfter(Declared->getParamDecl(Position)->getEndLoc(),
                      ", size_t " + Pitch);
  }
  for (const LaunchSite &Site : Launches.Sites) {
    std::set<std::string> Spellings;
    for (Passing &Each : Passings)
      if (Each.From->Site->getSourceRange() == Site.Call->getSourceRange())
        Spellings.insert(nameIn(
            Each.From->Scope, Each.View.exact(Each.Buffer->Pitch), Each.View));
    if (Spellings.size() != 1 || Spellings.begin()->empty())
      Edits.refuse("the pitch has no name where the kernel is launched");
    else
      Edits.insertAfter(Site.Call->getArg(Position)->getEndLoc(),
                        ", " + *Spellings.begin());
  }
  return Pitch;
}

RewriteResult indexThroughPitch(Program &Unit, const RowUse &Fault,
                                std::vector<RowStep> &Rows) {
  const Kernel &Subject = *Fault.Where.Subject;
  const KernelTrace &Trace = Unit.trace(Subject);
  const auto Refuse = [](std::string Reason) {
    return Refusal{PitchRows.str(), std::move(Reason)};
  };
  if (Subject.isCallable())
    return Refuse("a library launches it, and would not pass the pitch");
  const Term *Base = llvm::find_if(Trace.Accesses, [&](const Access &A) {
                       return A.Site == Fault.Site;
                     })->Address->Base;
  const auto *Pointer = dyn_cast_or_null<ParmVarDecl>(Base->About->Declaration);
  if (!Pointer)
    return Refuse("the kernel does not get the buffer as a parameter");
  const unsigned Position = Pointer->getFunctionScopeIndex();
  const size_t Field = llvm::find(Trace.Parameters[Position], Base) -
                       Trace.Parameters[Position].begin();

  const Pitches Host(Unit);
  std::deque<Passing> Passings;
  for (const Kernel &Instance : Unit.allKernels())
    for (const Launch *From : Unit.launches(Instance)) {
      if (Instance.Written != Subject.Written)
        continue;
      const Term *Own = Unit.trace(Instance).Parameters[Position][Field];
      Passing &Each = Passings.emplace_back(
          From, Own, Pitches(Host, bind(Unit.trace(Instance), *From)), nullptr);
      Each.Buffer = Each.View.bufferOf(Own);
      if (!Each.Buffer || !Each.Buffer->Pitch ||
          Each.View.exact(Own) != Polynomial(Each.Buffer->Address))
        return Refuse(
            "a launch passes something other than a whole pitched buffer");
    }

  Editor Edits(Unit.context());
  Fix Draft{.Rewrite = PitchRows.str(),
            .Title = "step through the rows by the pitch",
            .Assumes = changesIn(Subject.Written)};
  PaddedRows &Place = Draft.Padded.emplace_back(PaddedRows{
      Position, offsetOfLeaf(Unit, Subject, Position, Field), Position + 1});
  std::string Pitch = findPitchParameter(Trace, Passings, Unit, Subject, Place);
  Place.AddsPitch = Pitch.empty();
  if (Pitch.empty()) {
    Pitch = addPitchParameter(Unit, Subject, Pointer, Passings, Edits);
    Draft.Title += ", and pass it to the kernel";
    Draft.ChangedInterfaces = {Subject.Written};
    Draft.Assumes.add(Assumption::Callers,
                      "gives '" + Subject.Written->getNameAsString() +
                          "' another parameter");
  }
  for (Passing &Each : Passings) {
    const KernelTrace &Own =
        Unit.trace(*llvm::find_if(Unit.allKernels(), [&](const Kernel &K) {
          return K.Function == Each.From->Kernel;
        }));
    bool Any = false;
    for (const Step &Taken : Own.Steps) {
      if (Taken.Pointer->Base != Each.Pointer)
        continue;
      const auto Stride =
          Each.View.exact(Each.Buffer->Width.Value)
              .dividedBy(Unit.arena().Types.sizeOf(Taken.Element));
      if (!Stride || Stride->products().empty())
        return Refuse("a row is no whole number of the kernel's elements");
      RowRewriter Rewriter{Own, Each.View, Edits, Rows, *Stride, Pitch};
      if (!Rewriter.holdsStride(Each.View.exact(Taken.Elements))) {
        if (Rewriter.mayHideRows(Taken.Elements))
          return Refuse(HiddenRows.str());
        continue;
      }
      if (Taken.Path->Caller)
        return Refuse("'" + Taken.Path->Function->getNameAsString() +
                      "' finds the rows, and is not given the pitch");
      Rewriter.rewrite(Taken);
      Any = true;
    }
    if (!Any)
      return Refuse("the kernel does not tell rows from columns");
  }
  return Edits.finish(std::move(Draft));
}

} // namespace cudalint
