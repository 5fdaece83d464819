// What the device functions of CUDA and of its libraries mean to a trace.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Arithmetic.h"
#include "checks/analysis/cuda/Groups.h"
#include "checks/analysis/trace/KernelTracer.h"

using namespace clang;

namespace cudalint {

const Term *KernelTracer::vote(const Call &C) {
  forgetMemory();
  const Term *Answer = T.symbol({.Type = C.Site->getType()});
  if (nameOf(C.Callee) == "__all_sync")
    Result.UnanimousVotes.insert(Answer);
  return Answer;
}

const Term *KernelTracer::fetch(const Call &C) {
  // The older forms return the texel through their first argument.
  const bool ByPointer = C.Site->getType()->isVoidType();
  if (C.Arguments.size() <= ByPointer)
    return nullptr;
  const Expr *Texture = C.ArgumentSites[ByPointer];
  Fetch Made{.Site = cast<CallExpr>(C.Site),
             .Path = Top->Path,
             .Texture = C.Arguments[ByPointer],
             .Type = ByPointer ? C.ArgumentSites[0]->getType()->getPointeeType()
                               : C.Site->getType()};
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(Texture->IgnoreImplicit());
      Copy && Copy->getNumArgs() == 1)
    Made.Texture = evaluate(Copy->getArg(0));
  llvm::append_range(Made.Coordinates,
                     llvm::drop_begin(C.Arguments, ByPointer + 1));
  for (size_t Count = Types.of(Made.Type).Leaves.size(); Count > 0; --Count)
    Made.Components.push_back(T.distinctData());
  const auto *Next = Made.Components.data();
  if (const Term *Target = ByPointer ? C.Arguments[0] : C.Result)
    fill(Target, Made.Type, [&](const Leaf &) { return *Next++; });
  Result.Fetches.push_back(Made);
  return Made.Components.empty() ? T.data() : Made.Components.front();
}

void KernelTracer::noteSurface(const Call &C) {
  // The value comes first, by pointer for a read that returns nothing.
  const bool Returns = !C.Site->getType()->isVoidType();
  const size_t Column = Returns ? 1 : 2;
  if (C.Arguments.size() <= Column || isLibrary(Top->Path->Function))
    return;
  QualType Type = Returns ? C.Site->getType() : C.ArgumentSites[0]->getType();
  if (Type->isPointerType())
    Type = Type->getPointeeType();
  Result.Surfaces.push_back({cast<CallExpr>(C.Site), Top->Path, Guard, Type,
                             C.ArgumentSites[Column], C.Arguments[Column]});
}

const Term *KernelTracer::access(const Call &C, const Expr *Site,
                                 const Term *Address, QualType Type,
                                 Intrinsic Meaning) {
  if (Objects.follows(Address))
    return nullptr;
  if (Meaning == Intrinsic::Atomic) {
    onAccess(Site, Address, Type, AccessKind::Atomic, nullptr);
    // Lanes that share a counter get consecutive values, which are not data.
    const bool Scattered = Address->has(FromThread) && Address->has(FromMemory);
    return resultOf(C, Scattered
                           ? T.data()
                           : T.unknown("the result of an atomic operation"));
  }
  onAccess(Site, Address, Type,
           Meaning == Intrinsic::Load ? AccessKind::Load : AccessKind::Store,
           nullptr);
  const auto Read = [&](const Leaf &Scalar) {
    return peek(T.add(Address, Scalar.Offset), Scalar.Type,
                [&] { return textOf(Site, Context) + Scalar.Path; });
  };
  if (C.Result)
    fill(C.Result, Type, Read);
  return Read({.Type = Type});
}

/// A shuffle from one fixed lane gives the whole warp the same value.
const Term *KernelTracer::shuffle(const Call &C) {
  const bool Broadcast = nameOf(C.Callee) == "__shfl_sync" &&
                         C.Arguments.size() == 4 &&
                         C.Arguments[3]->isConstant(32) &&
                         !(allInputs(C.Arguments[2]) & FromThread);
  return resultOf(C, Broadcast ? T.symbol({.Type = C.Site->getType()})
                               : T.unknown("a value from another lane"));
}

const Term *KernelTracer::askGroup(const Call &C) {
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (!Method)
    return nullptr;
  const CXXRecordDecl *Group = Method->getParent();
  if (C.ObjectSite)
    Group = C.ObjectSite->IgnoreParenImpCasts()->getBestDynamicClassType();
  const auto Answer = queryGroup(T, Group, nameOf(Method));
  if (Answer.size() == 3 && C.Result)
    fill(C.Result, C.Site->getType(),
         [&](const Leaf &Axis) { return Answer[Axis.Offset / Axis.Size]; });
  return Answer.empty() ? nullptr : Answer.front();
}

/// The methods of `cuda::atomic` and `cuda::atomic_ref`.
const Term *KernelTracer::callAtomicObject(const Call &C) {
  const QualType Object = C.ObjectSite->IgnoreParenImpCasts()->getType();
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Object->getPointeeOrArrayElementType()->getAsCXXRecordDecl());
  if (!Class || !isLibrary(Class) ||
      !llvm::is_contained({"atomic", "atomic_ref"}, Class->getName()))
    return nullptr;
  const QualType Type = Class->getTemplateArgs()[0].getAsType();
  const Term *Address = Class->getName() == "atomic"
                            ? C.Object
                            : peek(C.Object, Context.getPointerType(Type),
                                   [] { return std::string(); });
  const StringRef Name = nameOf(C.Callee);
  if (Name == "load" || isa<CXXConversionDecl>(C.Callee))
    return access(C, C.ObjectSite, Address, Type, Intrinsic::Load);
  if (Name == "store" || C.Callee->getOverloadedOperator() == OO_Equal)
    return access(C, C.ObjectSite, Address, Type, Intrinsic::Store);
  return Name.starts_with("notify") || Name == "is_lock_free"
             ? nullptr
             : access(C, C.ObjectSite, Address, Type, Intrinsic::Atomic);
}

const Term *KernelTracer::moveRun(const Call &C, const RunMove &Move) {
  // libcu++ may wrap the size in a struct that promises an alignment.
  const Term *Count = C.Arguments[Move.Bytes];
  if (isAggregate(C.ArgumentSites[Move.Bytes]->getType()))
    Count = peek(Count, Context.getSizeType(), [] { return std::string(); });
  const bool ByGroup = Move.Moves == Mover::Striped;
  const int64_t Bytes = ByGroup ? 4 : Count->constant().value_or(0);
  if (Bytes <= 0)
    return nullptr;
  const auto Touch = [&](unsigned Position, AccessKind Kind) {
    const Expr *Pointer = C.ArgumentSites[Position]->IgnoreParenImpCasts();
    const Term *Address = C.Arguments[Position];
    QualType Type(Pointer->getType()->getPointeeOrArrayElementType(), 0);
    if (Types.sizeOf(Type) == 0)
      Type = Context.CharTy;
    if (!Objects.follows(Address))
      record(withoutAddressOf(Pointer),
             ByGroup ? T.add(Address, T.mul(rankInBlock(T), Bytes)) : Address,
             Type, Bytes, Kind, nullptr, Move.Moves);
  };
  if (Move.From)
    Touch(*Move.From, AccessKind::Load);
  Touch(Move.To, AccessKind::Store);

  const Term *To = C.Arguments[Move.To];
  const auto [Variable, Start] = splitAddress(To);
  if (!Objects.follows(To))
    return To;
  for (const Leaf &Scalar : Types.of(To->Base->About->Type).Leaves) {
    const int64_t Offset = Scalar.Offset - Start;
    const bool IsPlaced = Variable == To->Base;
    if (IsPlaced && (Offset + Scalar.Size <= 0 || Offset >= Bytes))
      continue;
    const Term *Value = T.data();
    if (IsPlaced && Move.From)
      Value = peek(T.add(C.Arguments[*Move.From], Offset), Scalar.Type, [&] {
        return textOf(C.ArgumentSites[*Move.From], Context);
      });
    else if (IsPlaced && C.Arguments[1]->isConstant(0))
      Value = T.constant(0);
    Objects.write(T.add(To->Base, Scalar.Offset), Scalar.Type, Value);
  }
  return To;
}

const Term *KernelTracer::moveTile(const Call &C, const TileMove &Move) {
  if (C.Arguments.size() < Move.Pointer + 2)
    return nullptr;
  const Expr *Site = C.ArgumentSites[Move.Pointer];
  const QualType Items = C.ArgumentSites[Move.Pointer + 1]->getType();
  const auto *Array = Context.getAsConstantArrayType(Items);
  if (!Array || !Site->getType()->isPointerType() || Site->isGLValue())
    return nullptr;
  const QualType Item = Site->getType()->getPointeeType();
  const Term *Rank = Move.Pointer ? C.Arguments[0] : rankInBlock(T);
  if (Move.Threads)
    Rank = T.binary(Op::Rem, Rank, T.constant(Move.Threads));
  // One stripe stands for all.
  const int64_t Bytes =
      Types.sizeOf(Item) *
      (Move.Moves == Mover::Striped ? 1 : Array->getSExtSize());
  if (const Term *Tile = C.Arguments[Move.Pointer]; !Objects.follows(Tile))
    record(Site, T.add(Tile, T.mul(Rank, Bytes)), Item, Bytes,
           Move.Stores ? AccessKind::Store : AccessKind::Load, nullptr,
           Move.Moves);
  if (!Move.Stores)
    fill(C.Arguments[Move.Pointer + 1], Items,
         [&](const Leaf &) { return T.data(); });
  return T.undefined();
}

const Term *KernelTracer::modelCall(const Call &C) {
  if (const auto Builtin = builtinReadBy(C.Callee))
    return T.builtin(Builtin->Variable, Builtin->Axis);
  if (nameOf(C.Callee) == "__builtin_assume_aligned")
    Result.AssumedAligned.insert(C.Arguments[0]->Base);
  if (nameOf(C.Callee) == "__assert_fail" && !Guard->has(FromLoop))
    Result.Asserted.push_back(T.negate(Guard));
  if (nameOf(C.Callee) == "__builtin_assume" && Guard->isConstant(1))
    Result.Asserted.push_back(C.Arguments[0]);
  if (const Term *Value = callArithmetic(T, C.Callee, C.Arguments))
    return Value;
  // No rewrite can edit these accesses, so a proof takes them as unknown.
  if (C.Callee && Level == Rigour::Likely && isLibrary(C.Callee)) {
    if (const auto Move = runMoveOf(C.Callee))
      return moveRun(C, *Move);
    if (const auto Move = tileMoveOf(C.Callee))
      return moveTile(C, *Move);
    if (const Term *Value = C.ObjectSite ? callAtomicObject(C) : nullptr)
      return Value;
    if (const StringRef Name = nameOf(C.Callee);
        Name.starts_with("surf") &&
        (Name.ends_with("read") || Name.ends_with("write")))
      noteSurface(C);
  }
  switch (const Intrinsic Meaning = intrinsicOf(C.Callee)) {
  case Intrinsic::Load:
  case Intrinsic::Store:
  case Intrinsic::Atomic:
    return !C.Arguments.empty() &&
                   C.ArgumentSites[0]->getType()->isPointerType()
               ? access(C, withoutAddressOf(C.ArgumentSites[0]), C.Arguments[0],
                        C.ArgumentSites[0]->getType()->getPointeeType(),
                        Meaning)
               : nullptr;
  case Intrinsic::Shuffle:
    recordBarrier(C.Site, Barrier::Warp);
    return shuffle(C);
  case Intrinsic::Vote:
  case Intrinsic::Barrier:
    recordBarrier(C.Site,
                  Meaning == Intrinsic::Vote ? Barrier::Warp : Barrier::Block);
    return vote(C);
  case Intrinsic::Fence:
    recordBarrier(C.Site, Barrier::Fence);
    forgetMemory();
    return nullptr;
  case Intrinsic::TextureFetch:
    return fetch(C);
  case Intrinsic::Collective:
    return askGroup(C);
  case Intrinsic::Print:
    return T.constant(0);
  default:
    return nullptr;
  }
}

} // namespace cudalint
