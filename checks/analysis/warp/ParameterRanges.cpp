#include "checks/analysis/warp/ParameterRanges.h"
#include "checks/analysis/symbolic/Polynomial.h"

namespace cudalint {

/// A run-time value that all lanes share.
static bool isOpen(const Term *Part) {
  return (Part->is(Op::Symbol) || Part->is(Op::Load)) && !Part->Base &&
         !Part->has(FromThread);
}

static bool isIndex(const Term *Factor) {
  return Factor->has(FromIndex) && !isOpen(Factor);
}

llvm::SetVector<const Term *> openValuesIn(const Term *Root) {
  llvm::SetVector<const Term *> Open;
  walk(Root, [&](const Term *Part) {
    if (isOpen(Part))
      Open.insert(Part);
    return !Part->is(Op::Load) && Part->has(FromSymbol | FromMemory);
  });
  return Open;
}

/// A large `width / step` says nothing of `step`.
static void collectOpen(const Term *Root, llvm::DenseSet<const Term *> &Into) {
  while (Root->is(Op::Div) || Root->is(Op::Wrap))
    Root = (*Root)[0];
  Into.insert_range(openValuesIn(Root));
}

namespace {

class RoleFinder {
public:
  ParameterRanges find(const KernelTrace &Trace) {
    std::vector<const Term *> Addresses;
    for (const Access &A : Trace.Accesses) {
      readGuard(A.Guard, true);
      readAddress(A.Address);
      if (A.Kind == AccessKind::Store && A.Size > 0)
        readStore(A);
      Addresses.push_back(A.Address);
    }
    walk(Addresses, [&](const Term *Part) {
      if ((Part->is(Op::Div) || Part->is(Op::Rem)) && isIndex((*Part)[0]))
        collectOpen((*Part)[1], Found.Extents);
      return true;
    });
    for (const Term *Length : LoopRows)
      if (Found.Extents.insert(Length).second)
        Found.Presumed.insert(Length);
    walk(Addresses, [&](const Term *Part) {
      if (Part->is(Op::Recurrence))
        dropSteps(*Part, Addresses);
      return true;
    });
    findShortRows(Trace);
    for (const Term *Bound : LowerBounds)
      if (!Found.Extents.contains(Bound))
        Found.Margins.insert(Bound);
    return std::move(Found);
  }

private:
  /// A tensor whose last subscripts are only constants, as in `p[i][2]`, is
  /// taken to have no more columns than they show.
  void findShortRows(const KernelTrace &Trace) {
    for (const Access &A : Trace.Accesses)
      if (const Term *Columns = Trace.Contiguous.lookup(A.Address->Base);
          Columns && A.Size > 0 && !Found.Extents.contains(Columns)) {
        const Polynomial Column =
            Plain(A.Address).without(A.Address->Base).without(Columns);
        if (const int64_t Bytes = Column.constant().value_or(0); Bytes > 0) {
          int64_t &Least = Found.Chosen[Columns];
          Least = std::max(Least, (Bytes / A.Size) + 1);
        }
      }
  }

  /// A loop over the windows that cover an item starts at a quotient by their
  /// distance, and takes that off again. Windows may well be short, and one
  /// apart.
  void dropSteps(const Term &Counter, llvm::ArrayRef<const Term *> Addresses) {
    llvm::SmallVector<const Term *, 2> Quotients;
    walk(Counter[0], [&](const Term *Part) {
      if (Part->is(Op::Div) && isOpen((*Part)[1]) && Part->has(FromThread))
        Quotients.push_back(Part);
      return !Part->is(Op::Div) && !Part->is(Op::Recurrence);
    });
    for (const Term *Quotient : Quotients) {
      const Term *Distance = (*Quotient)[1];
      if (llvm::none_of(Addresses, [&](const Term *Address) {
            const Polynomial Scale =
                Plain(Address).coefficient(&Counter).coefficient(Distance);
            return llvm::any_of(llvm::make_second_range(Scale.products()),
                                [](int64_t Weight) { return Weight < 0; });
          }))
        continue;
      Found.Extents.erase(Distance);
      const Polynomial Start = Plain((*Quotient)[0]);
      for (const auto &[Factors, Weight] : Start.products())
        if (Weight < 0 && Factors.size() == 1)
          Found.Extents.erase(Factors[0]);
    }
  }

  void readGuard(const Term *Guard, bool Holds) {
    if (!Seen.insert({Guard, Holds}).second)
      return;
    if (Guard->is(Op::Not)) {
      readGuard((*Guard)[0], !Holds);
    } else if (Guard->is(Op::LogicalAnd) || Guard->is(Op::LogicalOr)) {
      readGuard((*Guard)[0], Holds);
      readGuard((*Guard)[1], Holds);
    } else if (Guard->isComparison() && !Guard->is(Op::Equal)) {
      readBound((*Guard)[Holds ? 0 : 1], (*Guard)[Holds ? 1 : 0]);
    }
  }

  /// In `i * chunk + radius < n / parts`, all but `n` must be small, or hardly
  /// a thread would pass.
  void findMargins(const Polynomial &Room) {
    const auto Has = [&](bool Index, bool Positive) {
      return llvm::any_of(Room.products(), [&](const auto &Entry) {
        return !Entry.first.empty() && (Entry.second > 0) == Positive &&
               llvm::any_of(Entry.first, isIndex) == Index;
      });
    };
    if (!Has(true, false) || Has(true, true) || !Has(false, true))
      return;
    for (const auto &[Factors, Coefficient] : Room.products())
      for (const Term *Factor : Factors) {
        if (Coefficient < 0 && isOpen(Factor))
          Found.Margins.insert(Factor);
        else if (Factor->is(Op::Div) && isOpen((*Factor)[1]) && Coefficient > 0)
          Found.Margins.insert((*Factor)[1]);
      }
  }

  void readBound(const Term *Lower, const Term *Upper) {
    const Polynomial Room = Plain(Upper) - Plain(Lower);
    if (!Bounds.insert({Lower, Upper}).second || !(Room.inputs() & FromIndex))
      return;
    findMargins(Counted(Upper) - Counted(Lower));
    for (const auto &[Factors, Coefficient] : Room.products()) {
      // A loop that counts down from an extent starts there.
      const bool CountsDown = Coefficient > 0 && Factors.size() == 1 &&
                              Factors[0]->is(Op::Recurrence);
      const bool Clamps = Factors.size() == 1 && Factors[0]->is(Op::Min);
      if (CountsDown && !Factors[0]->has(FromThread))
        collectOpen((*Factors[0])[0], Found.Extents);
      else if (Clamps && Coefficient > 0)
        for (const Term *Limit : Factors[0]->operands())
          readBound(Lower, Limit);
      else if (llvm::none_of(Factors, isIndex))
        for (const Term *Factor : Factors)
          collectOpen(Factor, Coefficient > 0 ? Found.Extents : LowerBounds);
    }
  }

  /// Threads that each store several neighbouring elements would overwrite one
  /// another's if they were one apart.
  void readStore(const Access &A) {
    const auto [Varying, Offset] = Counted(A.Address).splitConstant();
    const auto [First, IsNew] = Stores.try_emplace(Varying, Offset, A.Guard);
    const int64_t Distance = std::abs(First->second.first - Offset);
    if (IsNew || Distance == 0 || First->second.second != A.Guard)
      return;
    for (const auto &[Factors, Weight] : Varying)
      if (std::abs(Weight) <= Distance &&
          llvm::any_of(Factors,
                       [](const Term *F) { return F->is(Op::ThreadIdx); }))
        for (const Term *Factor : Factors)
          if (!isIndex(Factor))
            collectOpen(Factor, LoopRows);
  }

  /// Where one index moves an address by a fixed amount, the multipliers of
  /// the other indices are the lengths of rows.
  void readAddress(const Term *Address) {
    const Polynomial Offset = Counted(Address);
    const auto IsColumn = [](const Polynomial::Product &Factors) {
      return Factors.size() == 1 && isIndex(Factors[0]) &&
             !Factors[0]->is(Op::BlockIdx);
    };
    const auto Columns = llvm::make_filter_range(
        llvm::make_first_range(Offset.products()), IsColumn);
    if (Columns.empty())
      return;
    const bool ByThreads = llvm::any_of(Columns, [](const auto &Factors) {
      return Factors[0]->has(FromThread);
    });
    for (const auto &Factors : llvm::make_first_range(Offset.products()))
      if (llvm::any_of(Factors, isIndex))
        for (const Term *Factor : Factors)
          if (!isIndex(Factor))
            collectOpen(Factor, ByThreads ? Found.Extents : LoopRows);
  }

  ParameterRanges Found;
  llvm::DenseSet<const Term *> LowerBounds, LoopRows;
  /// The first store at each address, less its constant: that and its guard.
  std::map<Polynomial::Sum, std::pair<int64_t, const Term *>> Stores;
  Expander Plain;
  Expander Counted{Expander::CountIterations};
  llvm::DenseSet<std::pair<const Term *, unsigned>> Seen;
  llvm::DenseSet<std::pair<const Term *, const Term *>> Bounds;
};

} // namespace

ParameterRanges parameterRangesOf(const KernelTrace &Trace) {
  return RoleFinder().find(Trace);
}

} // namespace cudalint
