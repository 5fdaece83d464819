//   __global__ void copy(float *to, int toStride, float *from, int fromStride)
//   ... to[y * toStride + x] = from[y * toStride + x];
//
// Kernels often leave a height unread, and buffers often share a stride. So a
// launch, another kernel or the order of the parameters has to tie the unread
// one to the buffer.

#include "checks/pitch/faults/UnreadStrides.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/analysis/warp/LaunchConfig.h"
#include "checks/pitch/faults/Origins.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

namespace {

/// How a kernel goes from row to row of one pointer parameter.
struct RowIndexing {
  /// Null if the accesses differ in it.
  const Term *Stride = nullptr;
  /// What the columns stay below. Null if no guard says.
  const Term *Columns = nullptr;
  /// A guard bounds the rows as well.
  bool HasHeight = false;
  std::vector<const Access *> Accesses;
};

/// By the pointer's symbol.
using Indexings = llvm::MapVector<const Term *, RowIndexing>;

} // namespace

static const ParmVarDecl *parameterOf(const Term *Symbol) {
  return Symbol && Symbol->is(Op::Symbol)
             ? dyn_cast_or_null<ParmVarDecl>(Symbol->About->Declaration)
             : nullptr;
}

static int positionOf(const ParmVarDecl *Parameter) {
  return static_cast<int>(Parameter->getFunctionScopeIndex());
}

static int positionOf(const Term *Symbol) {
  return positionOf(parameterOf(Symbol));
}

/// The one parameter that a value is a multiple of, or null.
static const Term *soleParameterIn(const Polynomial &Value) {
  if (Value.products().size() != 1)
    return nullptr;
  auto Factors = Value.products().begin()->first;
  llvm::erase_if(Factors, [](const Term *Factor) {
    return Factor->is(Op::BlockDim) || Factor->is(Op::GridDim);
  });
  return Factors.size() == 1 && parameterOf(Factors[0]) ? Factors[0] : nullptr;
}

/// The pointers that a kernel indexes by rows with one stride, which is the
/// bound of no index and so may count padding.
static Indexings indexingsOf(const KernelTrace &Trace, Pitches &View) {
  Indexings All;
  llvm::SmallPtrSet<const Term *, 8> Limits;
  for (const Access &A : Trace.Accesses) {
    const std::vector<UpperBound> Bounds = View.boundsIn(A.Guard);
    for (const UpperBound &Bound : Bounds)
      for (const auto &Factors : llvm::make_first_range(Bound.Limit.products()))
        Limits.insert_range(Factors);
    if (!parameterOf(A.Address->Base))
      continue;
    const Term *Columns = nullptr;
    bool HasHeight = false;
    llvm::SmallPtrSet<const Term *, 2> Strides;
    for (const auto &[Indices, Stride] :
         Pitches::stridesIn(View.exact(A.Address))) {
      const Term *Limit = nullptr;
      for (const UpperBound &Bound : Bounds)
        if (!Limit && Bound.Value.mentions(Indices.front()))
          Limit = soleParameterIn(Bound.Limit);
      if (Stride.inputs() & FromSymbol) {
        Strides.insert(soleParameterIn(Stride));
        HasHeight |= Limit != nullptr;
      } else if (Limit) {
        Columns = Limit;
      }
    }
    if (Strides.empty())
      continue;
    RowIndexing &Rows = All[A.Address->Base];
    const Term *Stride = Strides.size() == 1 ? *Strides.begin() : nullptr;
    Rows.Stride =
        Rows.Accesses.empty() || Rows.Stride == Stride ? Stride : nullptr;
    Rows.Columns = Rows.Columns ? Rows.Columns : Columns;
    Rows.HasHeight |= HasHeight;
    Rows.Accesses.push_back(&A);
  }
  All.remove_if([&](const auto &Entry) {
    return !Entry.second.Stride || Limits.contains(Entry.second.Stride);
  });
  return All;
}

/// Whether an integer parameter has a name that no build of the body uses.
static bool isUnread(const ParmVarDecl *Parameter, const Kernel &K,
                     ASTContext &Context) {
  const QualType Type = Parameter->getType();
  if (!Type->isIntegerType() || Type->isBooleanType() ||
      Type->isEnumeralType() || Parameter->getName().empty() ||
      Parameter->isReferenced() || Parameter->hasAttr<UnusedAttr>() ||
      !K.Written->getBody())
    return false;
  const SourceRange Body =
      Context.getSourceManager()
          .getExpansionRange(K.Written->getBody()->getSourceRange())
          .getAsRange();
  return llvm::none_of(
      WrittenFile::at(Body.getBegin(), Context)
          .mentionsOf(Parameter->getName()),
      [&](SourceLocation At) { return Body.fullyContains(At); });
}

/// Whether two names begin or end alike, as `lda` and `ldb` do, or `inPitch`
/// and `pitch`.
static bool areAkin(std::string A, std::string B) {
  const auto Enough = std::min({std::ssize(A) - 1, std::ssize(B) - 1, 2L});
  A = StringRef(A).lower();
  B = StringRef(B).lower();
  return std::ranges::mismatch(A, B).in1 - A.begin() >= Enough ||
         std::mismatch(A.rbegin(), A.rend(), B.rbegin(), B.rend()).first -
                 A.rbegin() >=
             Enough;
}

/// `(a, strideA, b, strideB)`. The last is no height if the rows have their
/// bound, or if it has the stride's type and the width does not.
static bool eachFollowsItsPointer(const UnreadStride &Fault,
                                  const RowIndexing &Rows) {
  const auto HasItsType = [&](const Term *Symbol) {
    return ASTContext::hasSameUnqualifiedType(parameterOf(Symbol)->getType(),
                                              Fault.Unread->getType());
  };
  // In `(a, b, stride, c, n)`, one stride serves several buffers.
  const int Owner = positionOf(Fault.Owner);
  const bool IsShared =
      Owner > 0 && Fault.Subject->Function->getParamDecl(Owner - 1)
                       ->getType()
                       ->isPointerType();
  return !IsShared && positionOf(Fault.Stride) == Owner + 1 &&
         positionOf(Fault.Unread) == positionOf(Fault.Pointer) + 1 &&
         HasItsType(Fault.Stride) &&
         areAkin(Fault.Stride->About->Name, Fault.Unread->getNameAsString()) &&
         (Rows.HasHeight || !HasItsType(Rows.Columns));
}

/// `(a, b, strideA, strideB)`. A height could stand there too, so the two must
/// also be named in the same way after their buffers.
static bool isNamedInParallel(const UnreadStride &Fault) {
  const std::string Stride = StringRef(Fault.Stride->About->Name).lower();
  const std::string Owner = StringRef(Fault.Owner->About->Name).lower();
  const std::string Pointer = StringRef(Fault.Pointer->About->Name).lower();
  for (size_t At = Stride.find(Owner); At != std::string::npos;
       At = Stride.find(Owner, At + 1))
    if (Fault.Unread->getName().equals_insensitive(
            std::string(Stride).replace(At, Owner.size(), Pointer)))
      return true;
  return false;
}

/// `(a, b, shape, strideB)`, where the struct has the stride and the width of
/// one buffer. Any option could follow it, so the name must also repeat that of
/// the member.
static bool completesShape(const UnreadStride &Fault, const RowIndexing &Rows) {
  const StringRef Member =
      StringRef(Fault.Stride->About->Name).rsplit('.').second;
  return !Member.empty() &&
         parameterOf(Rows.Columns) == parameterOf(Fault.Stride) &&
         positionOf(Fault.Owner) < positionOf(Fault.Pointer) &&
         positionOf(Fault.Unread) == positionOf(Fault.Stride) + 1 &&
         Fault.Unread->getName().contains_insensitive(Member);
}

namespace {

class StrideFinder {
public:
  explicit StrideFinder(Program &Unit) : Unit(Unit), Host(Unit) {}

  std::vector<UnreadStride> find() {
    for (const Kernel &K : Unit.kernels())
      for (const ParmVarDecl *Parameter : K.Function->parameters())
        if (!K.isCallable() && isUnread(Parameter, K, Unit.context()))
          readParameter(K, Parameter);
    return std::move(Found);
  }

private:
  const Indexings &indexings(const Kernel &K) {
    const auto [Known, IsNew] = Indexed.try_emplace(&K);
    if (IsNew && Unit.whyNotAnalysed(K).empty())
      Known->second = indexingsOf(Unit.trace(K), Host);
    return Known->second;
  }

  void readParameter(const Kernel &K, const ParmVarDecl *Unread) {
    for (const auto &[Pointer, Rows] : indexings(K))
      for (const auto &[Owner, Others] : indexings(K)) {
        if (Owner == Pointer || Others.Stride != Rows.Stride)
          continue;
        UnreadStride Fault{&K,    Unread,      Pointer,
                           Owner, Rows.Stride, Rows.Accesses};
        if (!mayDiffer(Fault))
          continue;
        Fault.Witness = launchThatPairs(Fault);
        if (!Fault.Witness)
          Fault.Witness = useBySibling(Fault);
        if (Fault.Witness || isNamedInParallel(Fault) ||
            (Rows.Columns && (eachFollowsItsPointer(Fault, Rows) ||
                              completesShape(Fault, Rows)))) {
          Found.push_back(std::move(Fault));
          return;
        }
      }
  }

  /// Whether a launch may give the two strides different values. Where the
  /// allocations are in view, their own pitches decide instead.
  bool mayDiffer(const UnreadStride &Fault) {
    const KernelTrace &Trace = Unit.trace(*Fault.Subject);
    const auto &Unread = Trace.Parameters[positionOf(Fault.Unread)];
    const ArrayRef<const Launch *> Launches = Unit.launches(*Fault.Subject);
    return Launches.empty() || llvm::any_of(Launches, [&](const Launch *From) {
             Pitches View(Host, bind(Trace, *From));
             const Polynomial Own = View.exact(Unread.front());
             const Allocation *Buffer = View.bufferOf(Fault.Pointer);
             return Own != View.exact(Fault.Stride) && Own.constant() != 0 &&
                    !View.areCompared(Own, View.exact(Fault.Stride)) &&
                    View.exact(Fault.Pointer) != View.exact(Fault.Owner) &&
                    !(Buffer && Buffer->Pitch &&
                      View.mayHoldPitch(Fault.Stride));
           });
  }

  /// `<<<...>>>(a.data, b.data, a.stride, b.stride)`.
  const Expr *launchThatPairs(const UnreadStride &Fault) {
    const auto SameObject = [&](const MemberExpr *A, const MemberExpr *B) {
      return A && B && !A->isImplicitAccess() &&
             textOf(A->getBase(), Unit.context()) ==
                 textOf(B->getBase(), Unit.context());
    };
    for (const Launch *From : Unit.launches(*Fault.Subject)) {
      const auto Member = [&](int Position) {
        return memberBehind(writtenArgument(*From, Position), From->Path);
      };
      const MemberExpr *Own = Member(positionOf(Fault.Unread));
      const MemberExpr *Used = Member(positionOf(Fault.Stride));
      if (SameObject(Own, Member(positionOf(Fault.Pointer))) &&
          SameObject(Used, Member(positionOf(Fault.Owner))) &&
          !SameObject(Own, Used) &&
          Own->getMemberDecl()->getDeclName() ==
              Used->getMemberDecl()->getDeclName())
        return From->Site;
    }
    return nullptr;
  }

  /// A kernel that declares the same parameters for the buffer and the stride,
  /// and uses them together.
  const Expr *useBySibling(const UnreadStride &Fault) {
    const auto Same = [](const ParmVarDecl *A, const ParmVarDecl *B) {
      return A->getName() == B->getName() &&
             ASTContext::hasSameUnqualifiedType(A->getType(), B->getType());
    };
    for (const Kernel &Sibling : Unit.kernels()) {
      if (Sibling.Written == Fault.Subject->Written || Sibling.isCallable() ||
          llvm::none_of(Sibling.Function->parameters(),
                        [&](const ParmVarDecl *Other) {
                          return Same(Other, Fault.Unread);
                        }))
        continue;
      const Access *Use = nullptr;
      bool OwnerAgrees = false;
      for (const auto &[Pointer, Rows] : indexings(Sibling)) {
        if (Rows.Columns && Same(parameterOf(Rows.Stride), Fault.Unread) &&
            Same(parameterOf(Pointer), parameterOf(Fault.Pointer)))
          Use = Rows.Accesses.front();
        OwnerAgrees |= Rows.Stride->About->Name == Fault.Stride->About->Name &&
                       Same(parameterOf(Pointer), parameterOf(Fault.Owner));
      }
      if (Use && OwnerAgrees)
        return Use->Site;
    }
    return nullptr;
  }

  Program &Unit;
  Pitches Host;
  std::map<const Kernel *, Indexings> Indexed;
  std::vector<UnreadStride> Found;
};

} // namespace

std::vector<UnreadStride> findUnreadStrides(Program &Unit) {
  return StrideFinder(Unit).find();
}

} // namespace cudalint
