// Finds what a thread touches in a buffer: each address is split into a start,
// which is the same for all of them, and offsets that counted loops enumerate.

#include "checks/access/elements/ElementRun.h"
#include "checks/access/elements/ElementFootprint.h"
#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include <numeric>

using namespace clang;

namespace cudalint {

static constexpr int64_t MaxRunBytes = 2048;

static std::optional<int64_t> valueOf(const Term *T, const Bindings &Known) {
  if (!T)
    return std::nullopt;
  if (const Term *Bound = Known.lookup(T))
    return Bound->constant();
  if (T->Kind < Op::Add || T->Kind > Op::Max)
    return T->constant();
  const auto A = valueOf((*T)[0], Known);
  const auto B = valueOf((*T)[1], Known);
  return A && B ? std::optional(compute(T->Kind, *A, *B)) : std::nullopt;
}

/// The `p[i]` of `p[i].field[k]`.
static const ArraySubscriptExpr *subscriptOf(const Expr *Site) {
  for (;;) {
    Site = Site->IgnoreParenImpCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(Site);
        Member && !Member->isArrow()) {
      Site = Member->getBase();
      continue;
    }
    const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Site);
    if (!Subscript ||
        !Subscript->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
      return Subscript;
    Site = Subscript->getBase();
  }
}

namespace {

class RunFinder {
public:
  RunFinder(Program &Unit, const Kernel &Subject, const LaunchConfig &Launched,
            const Term *Base, RunMover By)
      : By(By), Unit(Unit), Subject(Subject), Trace(Unit.trace(Subject)),
        Launched(Launched), Base(Base), Parents(parentsIn(Subject.Function)) {}

  llvm::Expected<ElementRun> find() {
    if (findSubscripts() && findStatements() && measure() && checkThreads())
      return std::move(Run);
    return llvm::createStringError(Failure);
  }

private:
  bool fail(const Twine &Before, const Twine &After = "") {
    Failure = (Before + "'" + Base->About->Name + "'" + After).str();
    return false;
  }

  bool findSubscripts() {
    for (const Access &A : Trace.Accesses) {
      if (A.Address->Base != Base)
        continue;
      const ArraySubscriptExpr *Subscript =
          holds(Subject.Function->getBody(), A.Site) ? subscriptOf(A.Site)
                                                     : nullptr;
      const VarDecl *Named =
          Subscript ? variableNamedBy(Subscript->getBase()) : nullptr;
      if (A.Path->Caller || A.Size == 0 || !Named ||
          !Named->getType()->isPointerType() ||
          (Run.Pointer && Run.Pointer != Named))
        return fail("not every access to ",
                    " is a subscript of one pointer in the kernel itself");
      const Stmt *Around = Parents.getParentIgnoreParenCasts(A.Site);
      if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(Around);
          Unary && Unary->getOpcode() == UO_AddrOf)
        return fail("the address of an element of ", " is taken");
      Run.Pointer = Named;
      Run.Written |= A.writes();
      Accesses.push_back(&A);
      if (!llvm::is_contained(Run.Subscripts, Subscript))
        Run.Subscripts.push_back(Subscript);
    }
    if (Accesses.empty())
      return fail("an instantiation does not use ");
    Failure =
        whyNotMovable(Run.Pointer->getType()->getPointeeType(), Unit.context());
    return Failure.empty();
  }

  bool holds(const Stmt *Outer, const Stmt *Inner) const {
    return cudalint::holds(Outer, Inner, Parents);
  }

  /// Invalid unless statements can be added to `S`, given braces.
  SourceLocation openingOf(const Stmt *S) const {
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      return Block->getLBracLoc();
    if (const auto *If = dyn_cast<IfStmt>(Parents.getParent(S))) {
      if (S == If->getThen())
        return If->getRParenLoc();
      return S == If->getElse() ? If->getElseLoc() : SourceLocation();
    }
    const auto *For = dyn_cast<ForStmt>(Parents.getParent(S));
    return For && S == For->getBody() ? For->getRParenLoc() : SourceLocation();
  }

  void widenBlockTo(const Stmt *Inner) {
    while (!holds(Run.Block, Inner) || openingOf(Run.Block).isInvalid())
      Run.Block = Parents.getParent(Run.Block);
  }

  bool findStatements() {
    Run.Block = Run.Subscripts.front();
    for (const Stmt *Use : Run.Subscripts)
      widenBlockTo(Use);
    for (const Loop *Around = Accesses.front()->Inside; Around;
         Around = Around->Parent)
      if (walksRun(*Around))
        widenBlockTo(Around->Statement);
    Run.Opening = openingOf(Run.Block);

    SmallVector<const Stmt *> Body = {Run.Block};
    if (isa<CompoundStmt>(Run.Block))
      Body.assign(Run.Block->child_begin(), Run.Block->child_end());
    const auto Unrelated = [&](const Stmt *S) {
      return llvm::none_of(Run.Subscripts,
                           [&](const Stmt *Use) { return holds(S, Use); });
    };
    const auto *Begin = llvm::find_if_not(Body, Unrelated);
    Run.Previous = Begin == Body.begin() ? nullptr : Begin[-1];
    Run.Statements.assign(Begin, std::as_const(Body).end());
    while (Unrelated(Run.Statements.back()))
      Run.Statements.pop_back();
    if (llvm::any_of(Body, llvm::IsaPred<SwitchCase, LabelStmt>) ||
        (Run.Written && llvm::any_of(Run.Statements, [](const Stmt *S) {
           return !exitsFrom(S).empty();
         })))
      return fail("the kernel jumps between its accesses to ");
    return true;
  }

  /// False for a loop over the grid, each pass of which has a run of its own.
  bool walksRun(const Loop &Repeated) const {
    Expander Expand(Expander::CountIterations);
    const Polynomial Address = Expand(Accesses.front()->Address);
    return llvm::none_of(Repeated.Variables, [&](const Term *Variable) {
      return Address.coefficient(Variable).inputs() & FromShape;
    });
  }

  /// Takes the counted loops around an access out of its address.
  bool enumerate(const Access &A, Polynomial &Address, Bytes &Offsets) {
    Expander Expand(Expander::KeepLoopVariables, Run.Assumed);
    Address = Expand(A.Address);
    for (int64_t Byte = 0; Byte < std::min(A.Size, MaxRunBytes + 1); ++Byte)
      Offsets.insert(Byte);
    for (const Loop *Around = A.Inside;
         Around && holds(Run.Block, Around->Statement);
         Around = Around->Parent) {
      const int64_t Trips =
          conjuncts(Around->Condition).size() == 1
              ? valueOf(tripCount(*Around, Unit.arena().T), Run.Assumed)
                    .value_or(0)
              : 0;
      if (Trips > 0 && Around->Breaks->isConstant(0))
        Seen.Counted.insert(Around->Statement);
      Polynomial Stride;
      for (const Term *Variable : Around->Variables) {
        if (!Address.mentions(Variable))
          continue;
        const Polynomial Weight = Address.coefficient(Variable);
        if (!stepOf(Variable) || !Weight.constant() || Trips < 1 ||
            Trips > MaxRunBytes)
          return false;
        Stride =
            Stride + Weight * (Expand(Variable->Next) - Polynomial(Variable));
        Address = Address.without(Variable) + Weight * Expand((*Variable)[0]);
      }
      const auto Apart = Stride.constant();
      if (!Apart || llvm::AbsoluteValue(*Apart) > WarpSize * MaxRunBytes)
        return false;
      for (const int64_t Offset : Bytes(Offsets))
        for (int64_t Trip = 1; *Apart != 0 && Trip < Trips; ++Trip)
          if (Offsets.insert(Offset + (Trip * *Apart));
              Offsets.size() > MaxRunBytes)
            return false;
    }
    return true;
  }

  /// Sets `Start` and `Seen`, if all addresses are offsets from one start.
  bool split() {
    Seen.Touched.clear();
    for (const Access *A : Accesses) {
      Polynomial Address;
      Bytes Offsets;
      if (!enumerate(*A, Address, Offsets))
        return false;
      if (A == Accesses.front())
        Start = Address;
      const auto Distance = (Address - Start).constant();
      if (!Distance)
        return false;
      for (const int64_t Offset : Offsets)
        Seen.Touched[A->Site].insert(compute(Op::Add, *Distance, Offset));
    }
    return true;
  }

  void assumeArguments() {
    std::vector<const Term *> Roots;
    for (const Access *A : Accesses) {
      Roots.push_back(A->Address);
      for (const Loop *Around = A->Inside;
           Around && holds(Run.Block, Around->Statement);
           Around = Around->Parent)
        Roots.push_back(Around->Condition);
    }
    walk(Roots, [&](const Term *Part) {
      if (const Term *Value = Launched.Constants.lookup(Part);
          Value && Value->is(Op::Constant) && Part->is(Op::Symbol))
        Run.Assumed[Part] = Value;
      return true;
    });
  }

  bool measure() {
    if (!split()) {
      assumeArguments();
      if (!split())
        return fail("a thread's part of ", " is no short run of fixed length");
    }
    const int64_t Size =
        Unit.arena().Types.sizeOf(Run.Pointer->getType()->getPointeeType());
    const Term *Pointer = Trace.Values.lookup(Run.Subscripts[0]->getBase());
    if (!Pointer || Size == 0 ||
        llvm::any_of(
            Run.Statements,
            [&](const Stmt *S) { return holds(S, Run.Pointer->getInit()); }) ||
        llvm::any_of(Run.Subscripts, [&](const ArraySubscriptExpr *Use) {
          return Trace.Values.lookup(Use->getBase()) != Pointer;
        }))
      return fail("the pointer into ", " moves between the accesses");

    // From here on, offsets count from the start of an element.
    const Polynomial Within =
        Start - Expander(Expander::KeepLoopVariables, Run.Assumed)(Pointer);
    const auto Fixed = Within.products().find({});
    const int64_t Shift = Fixed == Within.products().end() ? 0 : Fixed->second;
    const auto ElementOf = [&](int64_t Byte) {
      return llvm::divideFloorSigned(Byte + Shift, Size);
    };
    Bytes All;
    for (const Bytes &Part : llvm::make_second_range(Seen.Touched))
      All.insert(Part.begin(), Part.end());
    const int64_t Low = ElementOf(*All.begin());
    const int64_t High = ElementOf(*All.rbegin());
    int64_t Step = 0;
    for (const int64_t Byte : All)
      Step = std::gcd(Step, ElementOf(Byte) - Low);
    Step = std::max<int64_t>(Step, 1);
    Run.Shape = {Size, ((High - Low) / Step) + 1, Step};
    const auto First = (Within - Polynomial(Shift)).dividedBy(Size);
    if (!First || Run.Shape.Count > MaxRunBytes / Size)
      return fail("a thread's part of ", " is no short run of fixed length");
    Run.First = *First + Polynomial(Low);
    FirstAddress =
        (Start + Polynomial((Low * Size) - Shift)).toTerm(Unit.arena().T);

    const auto Length = static_cast<size_t>(Run.Shape.Count * Size);
    if (2 * All.size() <= Length)
      return fail("a thread uses at most half of its part of ");
    const Bytes Certain = Seen.certainIn(Run.Statements);
    if (Certain.empty() || ElementOf(*Certain.begin()) != Low ||
        ElementOf(*Certain.rbegin()) != High)
      return fail("a thread may skip the ends of its part of ",
                  ", which may not exist");
    Run.Overwritten = Certain.size() == Length &&
                      llvm::all_of(Accesses, [&](const Access *A) {
                        const auto *Member = dyn_cast<MemberExpr>(A->Site);
                        return A->Kind == AccessKind::Store &&
                               (!Member || !Member->refersToBitField());
                      });
    return true;
  }

  bool checkThreads() {
    const ParameterRanges &Sizes = Unit.ranges(Subject);
    if (By == RunMover::Vectors &&
        !fillsVectors(FirstAddress, Run.Shape, Launched, Sizes))
      return fail("a thread's part of ", " is not a few aligned vectors");
    if (By == RunMover::Warp &&
        !fillsRange(FirstAddress, Run.Shape, Launched, Sizes))
      return fail("the parts of ", " that a warp uses do not fill one range");
    if (Run.Written &&
        runsOverlap(FirstAddress, Run.Shape, Trace, Launched, Sizes))
      return fail("threads share the parts of ", " that they write");
    return true;
  }

  RunMover By;
  Program &Unit;
  const Kernel &Subject;
  const KernelTrace &Trace;
  const LaunchConfig &Launched;
  const Term *Base;
  const ParentMap &Parents;
  std::vector<const Access *> Accesses;
  Polynomial Start;
  const Term *FirstAddress = nullptr;
  Footprint Seen;
  ElementRun Run;
  std::string Failure;
};

} // namespace

llvm::Expected<ElementRun> findRun(Program &Unit, const Kernel &Subject,
                                   const LaunchConfig &Launched,
                                   const Term *Base, RunMover By) {
  return RunFinder(Unit, Subject, Launched, Base, By).find();
}

} // namespace cudalint
