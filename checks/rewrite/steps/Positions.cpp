#include "checks/rewrite/steps/Positions.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/edit/Style.h"
#include "checks/rewrite/legality/IndexUses.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/TracedBody.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

static constexpr std::pair<Op, llvm::StringLiteral> Variables[] = {
    {Op::ThreadIdx, "threadIdx"},
    {Op::BlockIdx, "blockIdx"},
    {Op::BlockDim, "blockDim"},
    {Op::GridDim, "gridDim"}};

/// The `e` of `int f() { return e; }`, if that names only built-in variables
/// and nothing but the kernel calls the function.
static const Expr *formulaOf(const FunctionDecl *Function, Program &Unit,
                             const Kernel &Subject) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Function->getBody());
  const auto *Return = Body && Body->size() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  if (!Return || !Function->param_empty() || isa<CXXMethodDecl>(Function) ||
      !Function->getReturnType()->isIntegerType())
    return nullptr;
  bool IsPlain = true;
  forEach<DeclRefExpr>(Return, [&](const DeclRefExpr *Reference) {
    IsPlain &= builtinNamedBy(Reference) && Reference->getLocation().isFileID();
  });
  const Index &All = Unit.index();
  for (const FunctionDecl *Reached : All.reachableFrom(Subject.Function))
    if (const auto *Entry = All.functions().find(Reached);
        Reached != Subject.Function && Entry != All.functions().end())
      IsPlain &= !Entry->second.Uses.contains(Function);
  return IsPlain ? Return->getRetValue() : nullptr;
}

static bool isCalledUpTo(const Stmt *Last, const FunctionDecl *Function,
                         Program &Unit, const Kernel &Subject) {
  for (const Stmt *S : statementsIn(Subject.Function->getBody())) {
    if (functionsCalledIn(S, Unit.index()).contains(Function))
      return true;
    if (S == Last)
      break;
  }
  return false;
}

static void replaceReads(const FunctionDecl *Holder, const Positions &New,
                         Editor &Edits) {
  for (const IndexUse &Use : findIndexUses(Holder, Edits))
    if (const auto Found = New.find({Use.Read.Variable, Use.Read.Axis});
        Found != New.end())
      Edits.replace(Use.Range, Found->second);
}

/// `const uint3 threadIdx = {x, ::threadIdx.y, ::threadIdx.z};`
static std::string spellHiding(Op Variable, StringRef Name,
                               const Positions &New) {
  SmallVector<std::string> Axes;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const auto Found = New.find({Variable, Axis});
    Axes.push_back(Style().adapt(
        Found == New.end() ? Name.str() + "." + "xyz"[Axis] : Found->second,
        [&](StringRef Word) {
          return (Word == Name ? "::" : "") + Word.str();
        }));
  }
  return formatv("const uint3 {0} = {{{1}}; // As macros are to see it.", Name,
                 llvm::join(Axes, ", "));
}

std::vector<std::string> redirectPositions(Program &Unit, const Kernel &Subject,
                                           const Positions &New, Editor &Edits,
                                           const Stmt *Last) {
  llvm::SmallDenseSet<unsigned> Hidden;
  bool IsQualified = false;
  for (const IndexUse &Use : findIndexUses(Subject.Written, Edits)) {
    if (!New.contains({Use.Read.Variable, Use.Read.Axis}))
      continue;
    if (Use.InLambda)
      Edits.refuse(
          "a lambda that captures nothing reads the thread's position");
    Editor Trial(Unit.context());
    if (Trial.spanOf(Use.Range); Trial.refused())
      Hidden.insert(static_cast<unsigned>(Use.Read.Variable));
    IsQualified |= *Unit.context().getSourceManager().getCharacterData(
                       Use.Range.getBegin()) == ':';
  }
  // No variable hides `::threadIdx`.
  if (IsQualified && !Hidden.empty())
    Edits.refuseInMacro();
  Positions InPlace = New;
  std::erase_if(InPlace, [&](const auto &Entry) {
    return Hidden.contains(static_cast<unsigned>(Entry.first.first));
  });
  replaceReads(Subject.Written, InPlace, Edits);

  std::vector<std::string> Declarations;
  KernelTraits Traits = traitsOf(Unit, Subject);
  for (const auto &[Variable, Name] : Variables) {
    if (Hidden.contains(static_cast<unsigned>(Variable)))
      Declarations.push_back(spellHiding(Variable, Name, New));
    if (!llvm::is_contained(llvm::make_first_range(llvm::make_first_range(New)),
                            Variable))
      continue;
    for (const FunctionDecl *Reader : Traits.IndexReaders[Variable]) {
      if (Last && !isCalledUpTo(Last, Reader, Unit, Subject))
        continue;
      const Expr *Formula = formulaOf(Reader, Unit, Subject);
      if (!Formula) {
        Edits.refuse(formatv("'{0}' reads '{1}' itself",
                             Reader->getNameAsString(), Name));
        continue;
      }
      Editor Text = Edits.scratch();
      replaceReads(Reader, InPlace, Text);
      forEach<CallExpr>(Subject.Function->getBody(), [&](const CallExpr *Call) {
        if (declaresSameEntity(Call->getDirectCallee(), Reader))
          Edits.replace(Call->getSourceRange(),
                        formatv("({0})({1})",
                                textOf(Reader->getReturnType(), Unit.context()),
                                Text.revised(Formula)));
      });
    }
  }
  return Declarations;
}

void declarePositions(Program &Unit, const Kernel &Subject,
                      const Positions &New, std::vector<std::string> Lines,
                      Editor &Edits) {
  llvm::append_range(Lines, redirectPositions(Unit, Subject, New, Edits));
  if (!Lines.empty())
    prepend(Subject.Written, Lines, Edits);
}

bool readsPosition(Program &Unit, const Kernel &Subject,
                   std::pair<Op, unsigned> Read) {
  auto Holders = traitsOf(Unit, Subject).IndexReaders[Read.first];
  Holders.insert(Subject.Written);
  Editor Trial(Unit.context());
  return llvm::any_of(Holders, [&](const FunctionDecl *Holder) {
    return llvm::any_of(findIndexUses(Holder, Trial), [&](const IndexUse &Use) {
      return std::pair(Use.Read.Variable, Use.Read.Axis) == Read;
    });
  });
}

Positions withAxesSwapped() {
  Positions New;
  for (const auto &[Variable, Name] : Variables) {
    New[{Variable, 0}] = Name.str() + ".y";
    New[{Variable, 1}] = Name.str() + ".x";
  }
  return New;
}

Polynomial indexInGrid(Terms &T, unsigned Axis) {
  return Polynomial(T.builtin(Op::BlockIdx, Axis)) *
             Polynomial(T.builtin(Op::BlockDim, Axis)) +
         Polynomial(T.builtin(Op::ThreadIdx, Axis));
}

Polynomial threadsInGrid(Terms &T, unsigned Axis) {
  return Polynomial(T.builtin(Op::GridDim, Axis)) *
         Polynomial(T.builtin(Op::BlockDim, Axis));
}

static bool isOfGridIndices(Polynomial Value, Terms &T) {
  for (const unsigned Axis : {0U, 1U}) {
    const Term *Thread = T.builtin(Op::ThreadIdx, Axis);
    const Term *Width = T.builtin(Op::BlockDim, Axis);
    const Term *Blocks = T.builtin(Op::GridDim, Axis);
    Value = Value - Value.coefficient(Thread) * indexInGrid(T, Axis);
    Value = Value - Value.coefficient(Blocks).coefficient(Width) *
                        threadsInGrid(T, Axis);
    if (llvm::any_of(
            std::array{Thread, Width, Blocks, T.builtin(Op::BlockIdx, Axis)},
            [&](const Term *Left) { return Value.mentions(Left); }))
      return false;
  }
  return true;
}

bool usesOnlyGridIndices(Program &Unit, const Kernel &Subject,
                         const KernelTrace &Trace) {
  const TracedBody Code(Subject, Trace);
  std::vector<const Expr *> Reads;
  forEach<PseudoObjectExpr>(Code.body(),
                            [&](const Expr *E) { Reads.push_back(E); });
  const KernelTraits Traits = traitsOf(Unit, Subject);
  for (const auto &Readers : llvm::make_second_range(Traits.IndexReaders))
    for (const FunctionDecl *Reader : Readers) {
      if (!formulaOf(Reader, Unit, Subject))
        return false;
      forEach<CallExpr>(Code.body(), [&](const CallExpr *Call) {
        if (declaresSameEntity(Call->getDirectCallee(), Reader))
          Reads.push_back(Call);
      });
    }
  // Each read is judged by the whole sum that it is part of, and a variable
  // that holds a part of an index is read in its turn.
  while (!Reads.empty()) {
    const Expr *Sum = Reads.back();
    Reads.pop_back();
    for (const Stmt *Around = Code.parent(Sum);; Around = Code.parent(Sum)) {
      const auto *Binary = dyn_cast<BinaryOperator>(Around);
      if (!(isa<ParenExpr, CastExpr>(Around) ||
            (Binary &&
             (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul))) ||
          !cast<Expr>(Around)->getType()->isIntegerType())
        break;
      Sum = cast<Expr>(Around);
    }
    const Term *Value = Code.valueOf(Sum);
    if (!Value)
      return false;
    if (isOfGridIndices(Expander()(Value), Unit.arena().T))
      continue;
    if (!isa<DeclStmt>(Code.parent(Sum)))
      return false;
    for (const DeclRefExpr *Reference : referencesIn(Code.body()))
      if (const auto *Variable = cast<VarDecl>(Reference->getDecl());
          Variable->getInit() == Sum) {
        if (mayChange(Code.body(), Variable))
          return false;
        Reads.push_back(Reference);
      }
  }
  return true;
}

} // namespace cudalint
