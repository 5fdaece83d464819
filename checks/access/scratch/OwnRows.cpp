#include "checks/access/scratch/OwnRows.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/steps/Guards.h"
#include "checks/rewrite/steps/Positions.h"
#include "checks/rewrite/steps/ValueText.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// The index of an address in its buffer, if it is that of a whole element.
static std::optional<Polynomial> elementAt(const Term *Address, int64_t Size) {
  return Address && Address->Base && Size > 0
             ? Expander()(Address).without(Address->Base).dividedBy(Size)
             : std::nullopt;
}

std::optional<OwnRows> findOwnRows(Program &Unit, const KernelTrace &Trace,
                                   unsigned Parameter) {
  Terms &T = Unit.arena().T;
  const Term *Base = Trace.Parameters[Parameter].front();
  const Term *Thread = T.builtin(Op::ThreadIdx, 0);
  std::optional<OwnRows> Found;
  for (const Access &A : Trace.Accesses) {
    if (A.Address->Base != Base)
      continue;
    OwnRows Rows{
        .Row = indexInGrid(T, 0),
        .Size = Unit.arena().Types.sizeOf(Base->About->Type->getPointeeType())};
    const auto Index = elementAt(A.Address, Rows.Size);
    if (!Index || A.Size != Rows.Size)
      return std::nullopt;
    Rows.Length = Index->coefficient(Thread);
    const Polynomial Column = *Index - Rows.Row * Rows.Length;
    const std::vector<Polynomial> Limits = limitsOf(Rows.Row, A.Guard);
    Rows.Count = Limits.empty() ? threadsInGrid(T, 0) : Limits.front();
    // A constant column must lie within a constant row.
    const auto First = Column.splitConstant().second;
    if ((Rows.Length.inputs() & (FromIndex | FromMemory)) ||
        Rows.Length.constant().value_or(2) < 2 || Column.mentions(Thread) ||
        Column.mentions(T.builtin(Op::BlockIdx, 0)) ||
        (Column.inputs() & FromShape && !(Column.inputs() & FromMemory)) ||
        First >= Rows.Length.constant().value_or(INT64_MAX) ||
        Column.constant().value_or(0) < 0 ||
        (Found && (Found->Length != Rows.Length || Found->Count != Rows.Count)))
      return std::nullopt;
    Found = std::move(Rows);
  }
  return Found;
}

namespace {

class Transposer {
public:
  Transposer(const OwnRows &Rows, const TracedBody &Code,
             std::vector<const Expr *> &Replaced, Editor &Edits)
      : Rows(Rows), Code(Code), Replaced(Replaced), Edits(Edits) {}

  /// `AtRow` tells a pointer to the thread's row from one to the buffer.
  void follow(const VarDecl *Pointer, bool AtRow) {
    const std::string Name = Pointer->getNameAsString();
    if (mayChange(Code.body(), Pointer))
      return Edits.refuse("'" + Name + "' moves");
    for (const DeclRefExpr *Mention : referencesIn(Code.body())) {
      if (Mention->getDecl() != Pointer)
        continue;
      const Stmt *Around = Code.parent(Code.parent(Mention));
      const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Around);
      if (const VarDecl *Row = AtRow ? nullptr : rowPointerAt(Mention))
        pointAtRow(Row, Name);
      else if (Subscript && !Code.takesAddressOf(Subscript))
        reindex(Subscript, AtRow);
      else
        Edits.refuse("'" + Name + "' is used other than with a subscript");
    }
  }

private:
  std::string spell(const Polynomial &Value, const Expr *Where) {
    const Stmt *Whole = Where;
    while (isa<Expr>(Code.parent(Whole)))
      Whole = Code.parent(Whole);
    if (isa<DeclStmt>(Code.parent(Whole)))
      Whole = Code.parent(Whole);
    const std::string Text =
        spellOperand(Value, {Code.function(), Code.trace(), Whole});
    if (Text.empty() || !isPure(Where, Edits.context()))
      Edits.refuse("the new index for '" + textOf(Where, Edits.context()) +
                   "' cannot be written");
    return Text;
  }

  /// The variable that a mention of the buffer helps to point at the row.
  const VarDecl *rowPointerAt(const Expr *Mention) const {
    const Stmt *Whole = Mention;
    while (isa<Expr>(Code.parent(Whole)))
      Whole = Code.parent(Whole);
    if (const auto *Declaration = dyn_cast<DeclStmt>(Code.parent(Whole)))
      for (const Decl *Declared : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared);
            Variable && Variable->getInit() == Whole &&
            Variable->getType()->isPointerType() &&
            !isa<ExplicitCastExpr>(
                Variable->getInit()->IgnoreParenImpCasts()) &&
            elementAt(Code.valueOf(Variable->getInit()), Rows.Size) ==
                Rows.Row * Rows.Length)
          return Variable;
    return nullptr;
  }

  void pointAtRow(const VarDecl *Row, StringRef Buffer) {
    Replaced.push_back(Row->getInit());
    Edits.replace(
        Row->getInit()->getSourceRange(),
        formatv("{0} + {1}", Buffer, spell(Rows.Row, Row->getInit())));
    follow(Row, true);
  }

  void reindex(const ArraySubscriptExpr *Subscript, bool AtRow) {
    const Expr *Index = Subscript->getIdx();
    const Term *Value = Code.valueOf(Index);
    if (!Value)
      return Edits.refuse("'" + textOf(Subscript, Edits.context()) +
                          "' was not traced");
    const Polynomial Column =
        Expander()(Value) - (AtRow ? Polynomial() : Rows.Row * Rows.Length);
    std::vector<std::string> Addends;
    // A row pointer may have been worked out in 64 bits.
    const bool IsWide =
        AtRow || Edits.context().getTypeSize(Index->getType()) > 32;
    if (Column != Polynomial())
      Addends.push_back(
          formatv("{0}{1} * {2}", IsWide ? "(size_t)" : "",
                  AtRow ? "(" + Edits.text(Index) + ")" : spell(Column, Index),
                  spell(Rows.Count, Index)));
    if (AtRow && isa<DeclRefExpr, IntegerLiteral>(Index->IgnoreImpCasts()) &&
        !Addends.empty())
      Addends[0] = formatv("(size_t){0} * {1}", Edits.text(Index),
                           spell(Rows.Count, Index));
    if (!AtRow) {
      Addends.push_back(spell(Rows.Row, Index));
      Replaced.push_back(Index);
    }
    if (!Addends.empty())
      Edits.replace(Index->getSourceRange(), llvm::join(Addends, " + "));
  }

  const OwnRows &Rows;
  const TracedBody &Code;
  std::vector<const Expr *> &Replaced;
  Editor &Edits;
};

} // namespace

void transposeRows(const OwnRows &Rows, unsigned Parameter,
                   const TracedBody &Code, std::vector<const Expr *> &Replaced,
                   Editor &Edits) {
  Transposer(Rows, Code, Replaced, Edits)
      .follow(Code.function()->getParamDecl(Parameter), false);
}

} // namespace cudalint
