// cuda-bounds-overflow: products that values in view do not fit, and those that
// the code itself takes to need 64 bits.

#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/warp/Prediction.h"
#include "checks/bounds/Bounds.h"
#include "checks/bounds/Overruns.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/Sums.h"
#include "checks/rewrite/legality/TracedBody.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

static bool hasBits(QualType Type, unsigned Bits, const ASTContext &Context) {
  return Type->isIntegerType() && Context.getTypeSize(Type) == Bits;
}

/// Whether a result stays in 64 bits once it is worked out in them.
static bool goesOnWide(const Expr *Narrow, const FunctionDecl *Holder) {
  const ParentMap &Parents = parentsIn(Holder);
  const Stmt *Around = Parents.getParent(Narrow);
  for (;; Around = Parents.getParent(Around)) {
    const auto *E = dyn_cast_or_null<Expr>(Around);
    const auto *Binary = dyn_cast_or_null<BinaryOperator>(Around);
    if (E && (isa<ArraySubscriptExpr>(E) || E->getType()->isPointerType() ||
              hasBits(E->getType(), 64, Holder->getASTContext())))
      return true;
    if (!isa_and_nonnull<ParenExpr, ImplicitCastExpr>(Around) &&
        (!Binary || Binary->isAssignmentOp()))
      return false;
  }
}

static void offerWidening(Finding &To, const BinaryOperator *Narrow,
                          const FunctionDecl *Holder) {
  To.offer([Narrow, Holder] {
    Editor Edits(Holder->getASTContext());
    const Expr *First = Narrow;
    while (isa<BinaryOperator>(First->IgnoreImpCasts()))
      First = cast<BinaryOperator>(First->IgnoreImpCasts())->getLHS();
    if (!holds(Holder->getBody(), Narrow) || !goesOnWide(Narrow, Holder))
      Edits.refuse("the result is kept in 32 bits too");
    Edits.insertBefore(First->getBeginLoc(),
                       Narrow->getType()->isSignedIntegerType() ? "(long long)"
                                                                : "(size_t)");
    return Edits.finish(correction(WidenFactor, "work it out in 64 bits",
                                   "changes results that overflowed"));
  });
}

/// Whether the host holds a value to an upper limit before a launch.
static bool isLimited(const Term *Value, const Launch &From) {
  bool Found = false;
  if (Value && From.Guard)
    walk(From.Guard, [&](const Term *Test) {
      if (Test->isComparison() && !Test->is(Op::Equal))
        for (const unsigned Side : {0U, 1U})
          Found |= (*Test)[Side]->constant().value_or(0) > WarpSize &&
                   Expander()((*Test)[1 - Side]).mentions(Value);
      return !Found;
    });
  return Found;
}

/// Whether a variable only offsets pointers, which its width makes no other
/// difference to.
static bool isOnlyAnOffset(const VarDecl *Variable, const TracedBody &Code) {
  return llvm::all_of(referencesIn(Code.body()), [&](const DeclRefExpr *Name) {
    if (Name->getDecl() != Variable)
      return true;
    for (const Stmt *S = Code.parent(Name);; S = Code.parent(S)) {
      const auto *Binary = dyn_cast<BinaryOperator>(S);
      if (isa<ArraySubscriptExpr>(S) ||
          (Binary && Binary->getType()->isPointerType()))
        return true;
      if (!isa<ParenExpr, ImplicitCastExpr>(S) &&
          !(Binary &&
            (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul)))
        return false;
    }
  });
}

/// A product of something that grows with the grid and a run-time size, as a
/// row's offset is. `blockIdx.x * blockDim.x` is none.
static const BinaryOperator *rowOffsetIn(const Expr *Sum,
                                         const TracedBody &Code, Program &P,
                                         const Kernel &K) {
  for (const Addend &Part :
       addendsOf(Sum, Code.function(), [](const Expr *) { return false; })) {
    const auto *Product =
        dyn_cast<BinaryOperator>(Part.Value->IgnoreParenImpCasts());
    const Term *Value = Product && Product->getOpcode() == BO_Mul
                            ? Code.valueOf(Product)
                            : nullptr;
    if (!Value || !Value->has(FromBlock) || Value->has(FromMemory))
      continue;
    for (const Expr *Factor : factorsOf(Product))
      if (const Term *Size = Code.valueOf(Factor);
          Size && Size->is(Op::Symbol) &&
          llvm::any_of(P.predictions(K), [&](const KernelPrediction &Under) {
            const Launch *From = Under.Launched.From;
            return !Under.Launched.Constants.contains(Size) &&
                   !(From &&
                     isLimited(bind(Code.trace(), *From).lookup(Size), *From));
          }))
        return Product;
  }
  return nullptr;
}

static bool isInAddress(const Term *Value, const KernelTrace &Trace) {
  bool Found = false;
  for (const Access &A : Trace.Accesses)
    if (A.space() == Space::Global && !Found)
      walk(A.Address, [&](const Term *Part) {
        Found |= Part == Value;
        return !Found && (Part->is(Op::Add) || Part->is(Op::Mul) ||
                          Part->is(Op::Recurrence));
      });
  return Found;
}

/// `size_t offset = row * cols;` and `(size_t)(row * cols)`.
static void findLateWidenings(Program &P, const Kernel &K, Faults &All) {
  const TracedBody Code(K, P.trace(K));
  forEach<ImplicitCastExpr>(Code.body(), [&](const ImplicitCastExpr *Cast) {
    const Expr *Narrow = Cast->getSubExpr();
    if (Cast->getCastKind() != CK_IntegralCast ||
        !hasBits(Cast->getType(), 64, P.context()) ||
        !hasBits(Narrow->getType(), 32, P.context()) ||
        (!Cast->isPartOfExplicitCast() && !isa<DeclStmt>(Code.parent(Cast))))
      return;
    const BinaryOperator *Product = rowOffsetIn(Narrow, Code, P, K);
    if (!Product || !isInAddress(Code.valueOf(Product), Code.trace()))
      return;
    if (Finding *New =
            All.add(Product,
                    formatv("'{0}' is worked out in 32 bits and only then "
                            "widened to '{1}': it overflows from {2} on",
                            textOf(Product, P.context()),
                            textOf(Cast->getType(), P.context()),
                            Product->getType()->isSignedIntegerType() ? "2^31"
                                                                      : "2^32"),
                    &K))
      offerWidening(*New, Product, K.Function);
  });
}

/// `int offset = row * cols;`, where `cols` is a parameter of 64 bits.
static void findNarrowedOffsets(Program &P, const Kernel &K, Faults &All) {
  const TracedBody Code(K, P.trace(K));
  const ASTContext &Context = P.context();
  forEach<DeclStmt>(Code.body(), [&](const DeclStmt *Declaration) {
    const auto *Offset = Declaration->isSingleDecl()
                             ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                             : nullptr;
    const Expr *Wide = Offset && Offset->getInit()
                           ? Offset->getInit()->IgnoreParenImpCasts()
                           : nullptr;
    if (!Wide || !hasBits(Offset->getType(), 32, Context) ||
        !hasBits(Wide->getType(), 64, Context))
      return;
    const BinaryOperator *Product = rowOffsetIn(Wide, Code, P, K);
    if (!Product || !isInAddress(Code.valueOf(Product), Code.trace()))
      return;
    for (const Expr *Factor : factorsOf(Product)) {
      const auto *Extent =
          dyn_cast_or_null<ParmVarDecl>(variableNamedBy(Factor));
      Finding *New =
          Extent && hasBits(Extent->getType(), 64, Context)
              ? All.add(Product,
                        formatv("'{0}' has 64 bits, but '{1}' keeps only 32 of "
                                "'{2}': it overflows from {3} on",
                                Extent->getName(), Offset->getName(),
                                textOf(Product, Context),
                                Offset->getType()->isSignedIntegerType()
                                    ? "2^31"
                                    : "2^32"),
                        &K)
              : nullptr;
      if (New)
        New->offer([&Context, Offset, IsPlain = isOnlyAnOffset(Offset, Code)] {
          Editor Edits(Context);
          if (!IsPlain)
            Edits.refuse("'" + Offset->getNameAsString() +
                         "' is more than an offset");
          const TypeLoc Written =
              Offset->getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
          Edits.replace(Written.getSourceRange(),
                        Offset->getType()->isSignedIntegerType() ? "long long"
                                                                 : "size_t");
          return Edits.finish(correction(WidenFactor, "keep it in 64 bits",
                                         "changes results that overflowed"));
        });
    }
  });
}

/// `rows * cols * sizeof(T)` with constants whose product is no int.
static void findHostOverflows(Program &P, Faults &All) {
  for (const Allocation &Made : P.host().Allocations) {
    const auto *Call = dyn_cast<CallExpr>(Made.Site);
    const int64_t Unit = Made.Bytes ? sizeFactorOf(Made.Bytes) : 0;
    if (!Call || Call->getNumArgs() < 2 || Made.Pitch || Unit == 0 ||
        isImported(Made.Path))
      continue;
    const Expr *Bytes = Call->getArg(1);
    if (const VarDecl *Variable = variableNamedBy(Bytes);
        Variable && Variable->isLocalVarDecl() && Variable->getInit() &&
        !mayChange(Made.Path->Function->getBody(), Variable))
      Bytes = Variable->getInit();
    const auto *Whole = dyn_cast<BinaryOperator>(Bytes->IgnoreParenImpCasts());
    const auto *Count =
        Whole && isa<UnaryExprOrTypeTraitExpr>(
                     Whole->getRHS()->IgnoreParenImpCasts())
            ? dyn_cast<BinaryOperator>(Whole->getLHS()->IgnoreParenImpCasts())
            : nullptr;
    const int64_t Elements = Made.Bytes->constant().value_or(0) / Unit;
    if (!Count || Count->getOpcode() != BO_Mul ||
        !hasBits(Count->getType(), 32, P.context()) ||
        Elements <= (Count->getType()->isSignedIntegerType()
                         ? INT32_MAX
                         : int64_t{UINT32_MAX}))
      continue;
    if (Finding *New = All.add(
            Count, formatv("'{0}' does not fit its 32 bits: it comes to {1}",
                           textOf(Count, P.context()), Elements)))
      offerWidening(*New, Count, Made.Path->Function);
  }
}

std::vector<Finding> checkOverflows(Program &P, OptionLookup /*Option*/) {
  Faults All(P.context());
  for (const Overflow &Found : P.memo<Overruns>().Overflows)
    if (Finding *New =
            All.add(Found.Narrow,
                    formatv("'{0}' does not fit its 32 bits: {1}",
                            textOf(Found.Narrow, P.context()), Found.Witness),
                    Found.Subject)) {
      New->Notes = {All.noteAt(Found.From->Site, "'" + Found.Subject->Name +
                                                     "' is launched here")};
      offerWidening(*New, Found.Narrow, Found.Subject->Function);
    }
  for (const Kernel &K : P.kernels())
    if (!P.predictions(K).empty() && !K.isCallable() && !K.Guessed) {
      findLateWidenings(P, K, All);
      findNarrowedOffsets(P, K, All);
    }
  findHostOverflows(P, All);
  return All.take();
}

} // namespace cudalint
