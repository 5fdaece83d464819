#include "checks/access/rows/RowTiles.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/legality/Mutation.h"

using namespace clang;

namespace cudalint {

static constexpr int64_t LargestElement = 16;

/// Why a row cannot be kept in a tile. Empty if it can.
static std::string refusalFor(const RowLoop::Stream &Stream,
                              const RowLoop &Loop, const TracedBody &Code) {
  const Layouts Types(Code.function()->getASTContext());
  const QualType Type = Stream.Accesses.front()->Site->getType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Types.sizeOf(Type) > LargestElement ||
      (Class && !Class->hasTrivialDefaultConstructor()))
    return "the elements are too large for a tile, or have a constructor";
  for (const Access *A : Stream.Accesses)
    if (A->Path->Caller || A->Kind == AccessKind::Atomic ||
        !A->Site->isLValue() || isa<DeclRefExpr>(A->Site) ||
        Code.takesAddressOf(A->Site) ||
        !ASTContext::hasSameUnqualifiedType(A->Site->getType(), Type) ||
        A->Size != Types.sizeOf(Type))
      return "an element of the row is used through its address";
  for (const Access *A : Stream.Accesses)
    if (!Loop.cursorAt(A->Site) &&
        !isPure(A->Site, Code.function()->getASTContext()))
      return "an index has side effects";
  if (llvm::none_of(Stream.Accesses,
                    [&](const Access *A) { return Loop.alwaysMakes(*A); }))
    return "the row is touched only under a condition, so it may be shorter "
           "than the loop";
  for (const Access *Other : Loop.Accesses)
    if (llvm::any_of(Stream.Accesses, [&](const Access *A) {
          return conflictBetween(*A, *Other) == Conflict::SameBuffer;
        }))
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

RowTiles planTiles(const RowLoop &Loop, const TracedBody &Code,
                   llvm::function_ref<bool(const RowLoop::Stream &)> Suits) {
  RowTiles Plan{.Loop = &Loop, .Reason = Loop.WhyRefused};
  if (!Loop.WhyRefused.empty())
    return Plan;
  const ASTContext &Context = Code.function()->getASTContext();
  for (const RowLoop::Stream &Stream :
       llvm::make_filter_range(Loop.Streams, Suits)) {
    const Access &First = *Stream.Accesses.front();
    Editor Scratch(Context);
    RowTiles::Row Row{.Stream = &Stream,
                      .Type = spellElementType(First.Site, Code.function()),
                      .Size = First.Size};
    if (const std::string WhyRefused = refusalFor(Stream, Loop, Code);
        !WhyRefused.empty())
      Scratch.refuse(WhyRefused);
    else if (Row.Type.empty())
      Scratch.refuse("the type of the elements has no name here");
    else
      Row.Address = spellRowAddress(First.Site, Loop, Code, Scratch);
    if (Scratch.refused()) {
      Plan.Reason = Scratch.whyRefused();
      continue;
    }
    Row.Loaded = !First.writes() || !Loop.alwaysMakes(First);
    Row.Stored = llvm::any_of(Stream.Accesses, std::mem_fn(&Access::writes));
    Plan.Rows.push_back(std::move(Row));
  }
  assignTiles(Plan);
  return Plan;
}

void requireTarget(const Target &Wanted, std::vector<RowTiles> &Plans,
                   Editor &Edits) {
  const auto IsWanted = [&](const RowLoop::Stream &Row) {
    return isTargeted(Row, Wanted);
  };
  std::string Reason;
  bool Moves = false;
  for (const RowTiles &Plan : Plans) {
    for (const RowTiles::Row &Row : Plan.Rows)
      Moves |= IsWanted(*Row.Stream);
    if (Reason.empty() && llvm::any_of(Plan.Loop->Streams, IsWanted))
      Reason = Plan.Reason;
  }
  if (!Moves)
    Edits.refuse(Reason.empty() ? "the row may not be a plain run of elements"
                                : Reason);
  llvm::erase_if(Plans, [](const RowTiles &Plan) { return Plan.Rows.empty(); });
}

void assumeApart(const RowTiles &Plan, Fix &Draft) {
  for (const RowTiles::Row &Row : Plan.Rows)
    for (const Access *Other : Plan.Loop->Accesses)
      for (const Access *Moved : Row.Stream->Accesses)
        mayReorder(*Moved, *Other, Draft);
}

} // namespace cudalint
