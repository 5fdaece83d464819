#include "checks/analysis/warp/Instructions.h"
#include "checks/analysis/symbolic/Polynomial.h"
#include "checks/analysis/trace/Aliasing.h"
#include <bit>
#include <map>

namespace cudalint {

/// The most accesses that the compiler is taken to move another one across.
static constexpr size_t MaxDistance = 256;

/// The narrowest aligned piece that holds the bytes from `First` to `Last`.
static int64_t widthCovering(int64_t First, int64_t Last) {
  return std::bit_ceil(static_cast<uint64_t>(First ^ Last) + 1);
}

static Instructions alone(const Access &A, const Layouts &Types) {
  int64_t Alignment = Types.alignmentOf(A.Type);
  if (A.By == Mover::Bytes)
    Alignment = 1;
  else if (A.By == Mover::Wide)
    Alignment = WidestInstruction;
  const int64_t Width =
      std::min({Alignment, Types.widestAccess(), A.Size & -A.Size});
  if (A.Used)
    if (const int64_t Narrow = widthCovering(A.Used->first, A.Used->second);
        Narrow < Width)
      return {.Width = Narrow, .Offset = A.Used->first & -Narrow};
  return {.Width = Width,
          .Count = static_cast<double>(A.Size) / static_cast<double>(Width)};
}

namespace {

class Vectorizer {
public:
  Vectorizer(const KernelTrace &Trace, const Layouts &Types)
      : All(Trace.Accesses), Types(Types), Result(All.size()) {}

  std::vector<Instructions> run() {
    for (const auto [Index, A] : llvm::enumerate(All)) {
      Places.push_back(placeOf(A));
      if (A.Size == 0)
        continue;
      Result[Index] = alone(A, Types);
      if (Places[Index].Alignment > A.Size && A.Kind != AccessKind::Atomic &&
          A.By <= Mover::Library && !A.Type.isVolatileQualified())
        groupFor(Index).push_back(Index);
    }
    for (Group &Members : Groups)
      split(Members);
    return std::move(Result);
  }

private:
  using Group = llvm::SmallVector<size_t, 4>;

  /// An address as a constant offset from one that varies.
  struct Place {
    const Term *From = nullptr;
    int64_t Offset = 0;
    /// What the compiler knows `From` to be aligned to.
    int64_t Alignment = 1;
  };

  Place placeOf(const Access &A) {
    const auto [From, Offset] = splitAddress(A.Address);
    const int64_t Known =
        std::min(Types.alignmentOf(A.Element), Types.widestAccess());
    const Term *Base = A.Address->Base;
    const clang::ValueDecl *Variable =
        Base && Base->is(Op::Region) ? Base->About->Declaration : nullptr;
    // The compiler places shared variables as suits it.
    const int64_t Asked = !Variable ? 0
                          : A.space() == Space::Shared
                              ? WidestInstruction
                              : Variable->getMaxAlignment() / 8;
    for (int64_t Declared = std::min(Asked, Types.widestAccess());
         Declared > Known; Declared /= 2) {
      const auto [Varying, Constant] = Expand(A.Address).splitConstant();
      if (llvm::all_of(Varying, [&](const auto &Entry) {
            return Entry.second % Declared == 0 ||
                   llvm::is_contained(Entry.first, Base);
          }))
        return {Representatives.try_emplace(Varying, From).first->second,
                Constant, Declared};
    }
    return {From, Offset, Known};
  }

  /// Whether the compiler must keep two accesses in their order.
  bool conflict(size_t First, size_t Second) const {
    const Access &A = All[First], &B = All[Second];
    if ((!A.writes() && !B.writes()) ||
        !mayAlias(A.Address->Base, B.Address->Base))
      return false;
    if (A.Size == 0 || B.Size == 0)
      return true;
    int64_t From = Places[First].Offset, To = Places[Second].Offset;
    if (Places[First].From != Places[Second].From) {
      // Different fields of structs that are aligned alike never overlap.
      const int64_t Period =
          std::min(Places[First].Alignment, Places[Second].Alignment);
      if (Period <= std::max(A.Size, B.Size))
        return true;
      From &= Period - 1;
      To &= Period - 1;
    }
    return From < To + B.Size && To < From + A.Size;
  }

  /// Loads are joined at the first of them, and stores at the last.
  bool mayJoin(const Group &Members, size_t New) const {
    const bool Loads = !All[New].writes();
    const size_t From = Loads ? Members.front() : Members.back();
    return New - From <= MaxDistance &&
           llvm::none_of(llvm::seq(From + 1, New), [&](size_t Between) {
             return Loads ? conflict(Between, New)
                          : llvm::any_of(Members, [&](size_t Earlier) {
                              return conflict(Earlier, Between);
                            });
           });
  }

  Group &groupFor(size_t Index) {
    const Access &A = All[Index];
    const Place &At = Places[Index];
    const auto OpenUnder = [&](const Term *Guard) -> Group *& {
      return Open[{At.From->Id, At.Offset & -At.Alignment, A.Kind, Guard->Id}];
    };
    // A branch uses what was loaded before it.
    for (const Term *Outer = A.Guard; !A.writes() && Outer->is(Op::LogicalAnd);)
      if (Group *Earlier = OpenUnder(Outer = (*Outer)[0]);
          Earlier && holds(*Earlier, A) && mayJoin(*Earlier, Index))
        return *Earlier;
    if (Group *Top = Unguarded.lookup(A.Address);
        Top && !A.writes() && mayJoin(*Top, Index))
      return *Top;
    Group *&Members = OpenUnder(A.Guard);
    if (!Members || !mayJoin(*Members, Index))
      Members = &Groups.emplace_back();
    if (A.Guard->is(Op::Constant) && !A.writes())
      Unguarded[A.Address] = Members;
    return *Members;
  }

  bool holds(const Group &Members, const Access &A) const {
    return llvm::any_of(Members, [&](size_t Member) {
      return All[Member].Address == A.Address;
    });
  }

  /// An instruction starts at a member. A load may span a gap, a store may not.
  void split(Group &Members) {
    llvm::stable_sort(Members, [&](size_t A, size_t B) {
      return Places[A].Offset < Places[B].Offset;
    });
    for (llvm::ArrayRef Rest = Members; !Rest.empty();) {
      const Access &Lead = All[Rest.front()];
      const int64_t Start = Places[Rest.front()].Offset;
      llvm::ArrayRef<size_t> Taken;
      int64_t Width = Places[Rest.front()].Alignment;
      for (;; Width /= 2) {
        Taken = Rest.take_while([&](size_t Member) {
          return Places[Member].Offset < Start + Width;
        });
        int64_t End = Start;
        for (const size_t Member : Taken)
          if (!Lead.writes() || Places[Member].Offset <= End)
            End = std::max(End, Places[Member].Offset + All[Member].Size);
        if (Width <= Lead.Size ||
            (Start % Width == 0 &&
             End - Start > (Lead.writes() ? Width - 1 : Width / 2)))
          break;
      }
      if (Width >= Lead.Size && (Width > Lead.Size || Taken.size() > 1))
        for (const size_t Member : Taken)
          Result[Member] = {.Width = Width,
                            .Offset = Start - Places[Member].Offset,
                            .Count = 1.0 / static_cast<double>(Taken.size())};
      Rest = Rest.drop_front(Taken.size());
    }
  }

  llvm::ArrayRef<Access> All;
  const Layouts &Types;
  Expander Expand{Expander::CountIterations};
  std::vector<Instructions> Result;
  std::vector<Place> Places;
  /// One term for all addresses that differ by a constant.
  std::map<Polynomial::Sum, const Term *> Representatives;
  std::deque<Group> Groups;
  /// The last group of each piece under each guard.
  std::map<std::tuple<unsigned, int64_t, AccessKind, unsigned>, Group *> Open;
  /// The last group that loaded each address outside any branch.
  llvm::DenseMap<const Term *, Group *> Unguarded;
};

} // namespace

std::vector<Instructions> instructionsOf(const KernelTrace &Trace,
                                         const Layouts &Types) {
  return Vectorizer(Trace, Types).run();
}

} // namespace cudalint
