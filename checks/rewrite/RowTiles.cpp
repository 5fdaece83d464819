#include "checks/rewrite/RowTiles.h"
#include "checks/analysis/Source.h"
#include "checks/rewrite/BodyText.h"
#include "checks/rewrite/LaunchSites.h"
#include "checks/rewrite/Spelling.h"

using namespace clang;

namespace cudalint {

static constexpr int64_t LargestElement = 16;

/// An expression of the loop's body as it can be written before the body: the
/// body's own variables give way to what they are initialized with.
static std::string hoist(const Expr *E, const RowLoop &Loop, Editor &Edits,
                         const FunctionDecl *Holder) {
  const Stmt *Body = Loop.Statement->getBody();
  llvm::DenseSet<const Decl *> Inner;
  forEach<DeclStmt>(Body,
                    [&](const DeclStmt *S) { Inner.insert_range(S->decls()); });
  BodyText Text(Holder, Edits);
  if (E->HasSideEffects(Holder->getASTContext(),
                        /*IncludePossibleEffects=*/false))
    Edits.refuse("an index has side effects");
  forEach<DeclRefExpr>(E, [&](const DeclRefExpr *Reference) {
    const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl());
    if (!Variable || !Variable->hasLocalStorage() || Edits.refused())
      return;
    const QualType Type = Variable->getType();
    if ((Type->isScalarType() && mayChange(Body, Variable)) ||
        (Inner.contains(Variable) &&
         (!Variable->getInit() || !Type->isScalarType())))
      Edits.refuse("'" + Variable->getNameAsString() +
                   "' changes inside the loop");
    else if (Inner.contains(Variable))
      Text.replace(Text.spanOf(Reference),
                   "(" + hoist(Variable->getInit(), Loop, Edits, Holder) + ")");
  });
  return Text.text(E);
}

static bool isUnconditional(const Access &A, const Loop &Repeated) {
  return A.Inside == &Repeated &&
         (A.Guard == Repeated.Condition ||
          (A.Guard->is(Op::Both) && (*A.Guard)[1] == Repeated.Condition));
}

/// Why a row cannot be kept in a tile. Empty if it can.
static std::string objectionTo(const RowLoop::Stream &Stream,
                               const RowLoop &Loop, const Layouts &Types) {
  llvm::DenseSet<const Expr *> Escaping;
  forEach<UnaryOperator>(Loop.Statement, [&](const UnaryOperator *Unary) {
    if (Unary->getOpcode() == UO_AddrOf)
      Escaping.insert(Unary->getSubExpr()->IgnoreParenImpCasts());
  });
  const QualType Type = Stream.Accesses.front()->Site->getType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Types.sizeOf(Type) > LargestElement ||
      (Class && !Class->hasTrivialDefaultConstructor()))
    return "the elements are too large for a tile, or have a constructor";
  for (const Access *A : Stream.Accesses)
    if (A->Path->Caller || A->Kind == AccessKind::Atomic ||
        !A->Site->isLValue() || isa<DeclRefExpr>(A->Site) ||
        Escaping.contains(A->Site) ||
        !ASTContext::hasSameUnqualifiedType(A->Site->getType(), Type) ||
        A->Size != Types.sizeOf(Type))
      return "an element of the row is used through its address";
  if (llvm::none_of(Stream.Accesses, [&](const Access *A) {
        return isUnconditional(*A, *Loop.Summary);
      }))
    return "the row is touched only under a condition, so it may be shorter "
           "than the loop";
  const bool Written =
      llvm::any_of(Stream.Accesses, std::mem_fn(&Access::writes));
  for (const Access *Other : Loop.Accesses)
    if (Other->Address != Stream.Address && (Written || Other->writes()) &&
        Other->Address->Base == Stream.Address->Base)
      return "the loop writes to '" + Stream.Address->Base->About->Name +
             "' and uses it at another index";
  return "";
}

/// A row that is only written can take the place of one that is only read, if
/// each element is read before the other is written.
static bool canOverwrite(const RowTiles::Row &New, const RowTiles::Row &Old) {
  return !New.Loaded && !Old.Stored &&
         Old.Stream->Accesses.back() < New.Stream->Accesses.front() &&
         New.Stream->Accesses.front()->Inside ==
             Old.Stream->Accesses.back()->Inside;
}

static void assignTiles(RowTiles &Plan) {
  llvm::StringMap<unsigned> Used;
  llvm::DenseSet<const RowTiles::Row *> Overwritten;
  for (RowTiles::Row &New : Plan.Rows) {
    const auto Old = llvm::find_if(Plan.Rows, [&](const RowTiles::Row &Other) {
      return &Other < &New && Other.Type == New.Type &&
             canOverwrite(New, Other) && Overwritten.insert(&Other).second;
    });
    New.Tile = Old != Plan.Rows.end() ? Old->Tile : Used[New.Type]++;
  }
}

RowTiles planTiles(const RowLoop &Loop, const Kernel &Instance,
                   const Callers &Launches, Program &Unit) {
  RowTiles Plan{.Loop = &Loop, .Reason = Loop.Obstacle};
  if (!Loop.Obstacle.empty())
    return Plan;
  const Layouts &Types = Unit.arena().Types;
  for (const RowLoop::Stream &Stream : Loop.Streams) {
    const Access &First = *Stream.Accesses.front();
    Editor Scratch(Unit.context());
    RowTiles::Row Row{.Stream = &Stream,
                      .Type =
                          spellType(First.Site->getType(), Instance.Function),
                      .Size = First.Size};
    if (const std::string Objection = objectionTo(Stream, Loop, Types);
        !Objection.empty())
      Scratch.refuse(Objection);
    if (Row.Type.empty())
      Scratch.refuse("the type of the elements has no name here");
    Row.Address = "&" + hoist(First.Site, Loop, Scratch, Instance.Written);
    if (Scratch.refused()) {
      Plan.Reason = std::get<Refusal>(Scratch.finish({})).Reason;
      continue;
    }
    Row.Loaded = !First.writes() || !isUnconditional(First, *Loop.Summary);
    Row.Stored = llvm::any_of(Stream.Accesses, std::mem_fn(&Access::writes));
    for (const Access *Other : Loop.Accesses)
      if (const Term *Base = Other->Address->Base;
          Base != Stream.Address->Base && (Row.Stored || Other->writes()) &&
          Launches.mayAlias(Base, Stream.Address->Base))
        Plan.AssumedDistinct.emplace_back(Stream.Address->Base, Base);
    Plan.Rows.push_back(std::move(Row));
  }
  // The end is read once for a tile, no longer once for an element.
  walk((*Loop.Summary->Condition)[1], [&](const Term *Part) {
    if (Part->is(Op::Load))
      for (const Access *Other : Loop.Accesses)
        if (Other->writes() &&
            Launches.mayAlias(Other->Address->Base, (*Part)[0]->Base)) {
          Plan.Rows.clear();
          Plan.Reason = "the loop may write to its own end";
        }
    return true;
  });
  assignTiles(Plan);
  return Plan;
}

} // namespace cudalint
