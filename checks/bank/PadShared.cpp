// pad-shared: makes the rows of a shared array longer, so that a column spreads
// over the banks.
//
//   __shared__ float tile[32][32];        own[threadIdx.x * 32 + k]
//
//   __shared__ float tile[32][32 + 1];    own[threadIdx.x * (32 + 1) + k]

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Interpreter.h"
#include "checks/bank/Banks.h"
#include "checks/bank/RowFit.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/legality/Builds.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Resources.h"
#include "checks/rewrite/legality/Sums.h"
#include "checks/rewrite/legality/TracedBody.h"
#include "checks/rewrite/steps/Profit.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

namespace {

class Padder {
public:
  Padder(const Target &Wanted, const VarDecl *Array)
      : Wanted(Wanted), Array(Array), Context(Wanted.Unit.context()),
        T(Wanted.Unit.arena().T),
        Code(Wanted.Subject, Wanted.Unit.trace(Wanted.Subject)), Edits(Context),
        Base(Wanted.Wasteful.front()->Subject->Address->Base) {}

  RewriteResult run() {
    Fix Draft{.Rewrite = PadShared.str(),
              .Title = "pad the rows of '" + Array->getNameAsString() + "'"};
    const Expr *Length = findLength(Draft);
    llvm::DenseSet<const Expr *> Followed;
    for (const DeclRefExpr *Mention : referencesIn(Code.body()))
      if (Mention->getDecl() == Array && Length &&
          Followed.insert(Mention).second)
        follow(Mention, Length);
    if (isNamedOutsideStatements(Followed.size()))
      Edits.refuse("'" + Array->getNameAsString() +
                   "' is used other than with subscripts");
    if (!Edits.refused())
      checkRows(Draft);
    if (hasConditional(Code.body()->getSourceRange(), Context) ||
        !traitsOf(Wanted.Unit, Wanted.Subject).Discarded.empty())
      Edits.refuse("other builds may use the array in other ways");
    if (Edits.refused())
      return Edits.finish(std::move(Draft));

    int64_t Best = 0;
    double Gain = 1;
    for (const int64_t Cells : {1, 2, 4, 8})
      if (const double Own = gainWith(Cells); Own > Gain * 1.02) {
        Best = Cells;
        Gain = Own;
      }
    const int64_t Bytes = Wanted.Unit.arena().Types.sizeOf(Array->getType());
    const int64_t Added = Bytes / RowLength * Best;
    const int64_t Room = sharedRoom(Wanted.Unit, Wanted.Subject);
    if (Best == 0)
      Edits.refuse("no padding makes the kernel faster");
    else if (Added > Room)
      Edits.refuse("there may be no shared memory to spare");
    if (Strides.empty())
      Edits.replace(Length->getSourceRange(),
                    formatv("{0} + {1}", asFactor(Length, Edits), Best));
    else
      Strides.push_back(Length);
    for (const Expr *Stride : Strides)
      Edits.replace(Stride->getSourceRange(),
                    formatv("({0} + {1})", asFactor(Stride, Edits), Best));
    assumeThisBuild(Wanted.Unit, Wanted.Subject, Sway::Number, Draft);
    assumeSharedRoom(Wanted.Unit, Wanted.Subject, /*IsOwnShareFixed=*/true,
                     Draft);
    Draft.When = keepsOccupancy(UsualSharedBytes - Room, Added)
                     ? appliesAt(Gain)
                     : Applies::OnRequest;
    return Edits.finish(std::move(Draft));
  }

private:
  /// Whether as many blocks as before fit on a multiprocessor, from Turing on.
  bool keepsOccupancy(int64_t Used, int64_t Added) const {
    struct Multiprocessor {
      int64_t Kibibytes, Threads, Blocks, ReservedBytes;
    };
    static constexpr Multiprocessor Kinds[] = {{64, 1024, 16, 0},
                                               {100, 1536, 24, 1024},
                                               {164, 2048, 32, 1024},
                                               {228, 2048, 32, 1024}};
    const LaunchConfig &Launched = Wanted.Under.Launched;
    return !Launched.Assumed &&
           llvm::all_of(Kinds, [&](const Multiprocessor &SM) {
             const auto Resident = [&](int64_t Bytes) {
               return std::min(
                   {SM.Blocks, SM.Threads / Launched.threads(),
                    SM.Kibibytes * 1024 / (Bytes + SM.ReservedBytes)});
             };
             return Resident(Used + Added) == Resident(Used);
           });
  }

  /// The last dimension, or the factor of a flat array's size that is its
  /// stride.
  const Expr *findLength(Fix &Draft) {
    const Expr *Last = nullptr;
    for (auto Level = Array->getTypeSourceInfo()
                          ->getTypeLoc()
                          .getUnqualifiedLoc()
                          .getAs<ArrayTypeLoc>();
         Level; Level = Level.getElementLoc().getAs<ArrayTypeLoc>()) {
      Last = Level.getSizeExpr();
      ++Rank;
    }
    const int64_t Size = Wanted.Unit.arena().Types.sizeOf(
        Context.getBaseElementType(Array->getType()));
    ElementBytes = Size;
    if (Last && Rank == 1) {
      Draft.Assumes.add(
          Assumption::Layout,
          "assumes that what each index adds to its row is below the stride");
      const auto Factors = factorsOf(Last);
      const auto Found =
          llvm::find_if(llvm::reverse(Factors), [&](const Expr *Factor) {
            return valueOf(Factor) * Size ==
                   std::abs(Wanted.Wasteful.front()->Pattern.Stride);
          });
      Last = Factors.size() > 1 && Found != Factors.rend() ? *Found : nullptr;
    }
    RowLength = Last ? valueOf(Last) : 0;
    if (RowLength == 0 || !Code.declarationOf(Array) ||
        Array->hasAttr<AlignedAttr>())
      Edits.refuse("the kernel does not declare '" + Array->getNameAsString() +
                   "' as plain rows");
    return Edits.refused() ? nullptr : Last;
  }

  int64_t valueOf(const Expr *E) const {
    const auto Number = E->isValueDependent()
                            ? std::nullopt
                            : E->getIntegerConstantExpr(Context);
    return Number ? Number->getExtValue() : 0;
  }

  /// Finds the number of the row that a use of the array is in.
  void follow(const Expr *Mention, const Expr *Length) {
    const ArraySubscriptExpr *Subscript = nullptr;
    const Term *Row = nullptr;
    for (unsigned Level = 0; Level < Rank; ++Level) {
      Subscript = dyn_cast_or_null<ArraySubscriptExpr>(
          Code.parent(Code.parent(Subscript ? Subscript : Mention)));
      if (!Subscript || Code.takesAddressOf(Subscript))
        return Edits.refuse("'" + Array->getNameAsString() +
                            "' is used other than with subscripts");
      const Term *Index = Code.valueOf(Subscript->getIdx());
      if (Level + 2 == Rank)
        Row = Index ? Index : T.constant(valueOf(Subscript->getIdx()));
      if (Level > 0)
        Inner.push_back(Subscript);
    }
    if (Rank == 1)
      Row = followStride(Subscript->getIdx(), Length);
    if (!isOnlyReadOrWritten(Subscript))
      Edits.refuse("a reference to an element is handed on");
    Rows.emplace_back(Subscript, Row ? Row : T.constant(0));
  }

  /// Through a reference or a pointer, other code could reach the element's
  /// neighbours.
  bool isOnlyReadOrWritten(const Expr *E) const {
    const Stmt *User = Code.parent(E);
    const auto *Outer = dyn_cast<Expr>(User);
    if (!Outer)
      return !isa<DeclStmt, ReturnStmt, AsmStmt, CXXForRangeStmt>(User);
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Outer))
      return Cast->getCastKind() == CK_LValueToRValue ||
             (Cast->getCastKind() == CK_NoOp && isOnlyReadOrWritten(Cast));
    if (const auto *Member = dyn_cast<MemberExpr>(Outer))
      return isa<FieldDecl>(Member->getMemberDecl())
                 ? isOnlyReadOrWritten(Member)
                 : isOthersCode(Member->getMemberDecl()) &&
                       isa<CXXConversionDecl>(Member->getMemberDecl());
    if (const auto *Copy = dyn_cast<CXXConstructExpr>(Outer))
      return Copy->getConstructor()->isTrivial();
    // The operators of `half` and its kin take references, and keep none.
    if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Outer))
      return Call->getDirectCallee() &&
             (Call->getDirectCallee()->isTrivial() ||
              isLibrary(Call->getDirectCallee())) &&
             Call->getOperator() != OO_Amp &&
             Call->getOperator() != OO_Subscript &&
             (Call->isPRValue() || isOnlyReadOrWritten(Call));
    const auto *Unary = dyn_cast<UnaryOperator>(Outer);
    const auto *Binary = dyn_cast<BinaryOperator>(Outer);
    return (isa<ParenExpr, ExprWithCleanups, ConditionalOperator>(Outer) ||
            (Unary && Unary->isIncrementDecrementOp()) ||
            (Binary && Binary->isAssignmentOp())) &&
           (Outer->isPRValue() || isOnlyReadOrWritten(Outer));
  }

  /// Types, enumerators and local classes may name the array too.
  bool isNamedOutsideStatements(size_t InStatements) const {
    struct Counter : ConstDynamicRecursiveASTVisitor {
      bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
        if (Name->getDecl() == Wanted)
          Found.insert(Name);
        return true;
      }
      const VarDecl *Wanted = nullptr;
      llvm::DenseSet<const Expr *> Found;
    } Names;
    Names.Wanted = Array;
    Names.TraverseStmt(Code.body());
    return Names.Found.size() > InStatements;
  }

  void checkRows(Fix &Draft) {
    const Fit Found = fitOfIndices(Code, Wanted.Under.Launched, Inner);
    if (Found == Fit::Outside)
      Edits.refuse("an index runs on into the next row");
    else if (Found == Fit::Unknown)
      Draft.Assumes.add(Assumption::Layout,
                        "assumes that no index runs on into the next row");
  }

  /// The `r` of `r * Stride + k`.
  const Term *followStride(const Expr *Index, const Expr *Length) {
    for (const Addend &Part : addendsOf(Index, Code.function(),
                                        [](const Expr *) { return false; })) {
      const auto Factors = factorsOf(Part.Value);
      for (const Expr *Factor : Factors)
        if (const Term *Product = Code.valueOf(Part.Value);
            Factors.size() > 1 && Product &&
            textOf(Factor, Context) == textOf(Length, Context)) {
          Strides.push_back(Factor);
          return T.binary(Op::Div, Product, T.constant(RowLength));
        }
    }
    Edits.refuse("'" + textOf(Index, Context) + "' does not name the stride");
    return nullptr;
  }

  double gainWith(int64_t Cells) const {
    KernelTrace Padded = Code.trace();
    for (Access &A : Padded.Accesses)
      for (const auto &[Subscript, Row] : Rows)
        if (A.Address->Base == Base && Code.holds(A.Site, Subscript))
          A.Address = T.add(A.Address, T.mul(Row, Cells * ElementBytes));
    return gainOf(Wanted, predictAnew(Wanted, Padded, Wanted.Under.Launched));
  }

  const Target &Wanted;
  const VarDecl *Array;
  const ASTContext &Context;
  Terms &T;
  TracedBody Code;
  Editor Edits;
  const Term *Base;
  unsigned Rank = 0;
  int64_t RowLength = 0, ElementBytes = 0;
  std::vector<std::pair<const Expr *, const Term *>> Rows;
  /// The subscripts of all dimensions but the first.
  std::vector<const ArraySubscriptExpr *> Inner;
  /// For a flat array: each place where an index names its stride.
  std::vector<const Expr *> Strides;
};

} // namespace

RewriteResult padShared(const Target &Wanted) {
  const auto *Array = dyn_cast_or_null<VarDecl>(
      Wanted.Wasteful.front()->Subject->Address->Base->About->Declaration);
  if (!Array || !Array->getType()->isConstantArrayType() ||
      Wanted.Subject.isCallable())
    return Refusal{
        PadShared.str(),
        "the launch sets the array's size, or a library runs the kernel"};
  return Padder(Wanted, Array).run();
}

} // namespace cudalint
