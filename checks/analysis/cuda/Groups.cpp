#include "checks/analysis/cuda/Groups.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudalint {

using Answer = SmallVector<const Term *, 3>;

static const Term *flatten(Terms &T, Op Index, Op Extent) {
  const Term *Rank = T.builtin(Index, 2);
  for (const unsigned Axis : {1U, 0U})
    Rank = T.add(T.mul(Rank, T.builtin(Extent, Axis)), T.builtin(Index, Axis));
  return Rank;
}

static const Term *volume(Terms &T, Op Extent) {
  return T.mul(T.mul(T.builtin(Extent, 0), T.builtin(Extent, 1)),
               T.builtin(Extent, 2));
}

static Answer axes(Terms &T, Op Variable) {
  return {T.builtin(Variable, 0), T.builtin(Variable, 1),
          T.builtin(Variable, 2)};
}

const Term *rankInBlock(Terms &T) {
  return flatten(T, Op::ThreadIdx, Op::BlockDim);
}

static Answer queryBlock(Terms &T, StringRef Query) {
  if (Query == "thread_rank")
    return {rankInBlock(T)};
  if (Query == "num_threads")
    return {volume(T, Op::BlockDim)};
  if (Query == "thread_index")
    return axes(T, Op::ThreadIdx);
  if (Query == "group_index")
    return axes(T, Op::BlockIdx);
  if (Query == "group_dim" || Query == "dim_threads")
    return axes(T, Op::BlockDim);
  return {};
}

static Answer queryGrid(Terms &T, StringRef Query) {
  const Term *Block = flatten(T, Op::BlockIdx, Op::GridDim);
  if (Query == "thread_rank")
    return {T.add(T.mul(Block, volume(T, Op::BlockDim)), rankInBlock(T))};
  if (Query == "num_threads")
    return {T.mul(volume(T, Op::GridDim), volume(T, Op::BlockDim))};
  if (Query == "block_rank")
    return {Block};
  if (Query == "num_blocks")
    return {volume(T, Op::GridDim)};
  if (Query == "block_index")
    return axes(T, Op::BlockIdx);
  if (Query == "group_dim" || Query == "dim_blocks")
    return axes(T, Op::GridDim);
  return {};
}

/// The N of `thread_block_tile<N, Parent>`, or null for any other type.
static const Term *tileSize(Terms &T, const CXXRecordDecl *Group) {
  const auto *Tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Group);
  if (!Tile || Tile->getName() != "thread_block_tile" ||
      Tile->getTemplateArgs()[0].getKind() != TemplateArgument::Integral)
    return nullptr;
  return T.constant(Tile->getTemplateArgs()[0].getAsIntegral().getExtValue());
}

static Answer queryTile(Terms &T, const CXXRecordDecl *Tile, const Term *Size,
                        StringRef Query) {
  if (Query == "thread_rank")
    return {T.binary(Op::Rem, rankInBlock(T), Size)};
  if (Query == "num_threads")
    return {Size};

  // A tile whose type does not name its parent is taken to divide the block.
  const auto Arguments =
      cast<ClassTemplateSpecializationDecl>(Tile)->getTemplateArgs().asArray();
  const Term *Parent =
      Arguments.back().getKind() == TemplateArgument::Type
          ? tileSize(T, Arguments.back().getAsType()->getAsCXXRecordDecl())
          : nullptr;
  const Term *Rank =
      Parent ? T.binary(Op::Rem, rankInBlock(T), Parent) : rankInBlock(T);
  if (Query == "meta_group_rank")
    return {T.binary(Op::Div, Rank, Size)};
  if (Query == "meta_group_size")
    return {T.binary(
        Op::Div,
        T.add(Parent ? Parent : volume(T, Op::BlockDim), Size->Value - 1),
        Size)};
  return {};
}

Answer queryGroup(Terms &T, const CXXRecordDecl *Group, StringRef Query) {
  if (!Group || !Group->getIdentifier())
    return {};
  if (Query == "size")
    Query = "num_threads";
  if (Group->getName() == "thread_block")
    return queryBlock(T, Query);
  if (Group->getName() == "grid_group")
    return queryGrid(T, Query);
  if (const Term *Size = tileSize(T, Group))
    return queryTile(T, Group, Size, Query);
  return {};
}

} // namespace cudalint
