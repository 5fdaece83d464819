#include "checks/analysis/ast/UsedFields.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Memo.h"

using namespace clang;

namespace cudalint {

namespace {
struct FieldUses {

  void scan(const FunctionDecl *Function) {
    if (!Scanned.insert(Function).second)
      return;
    llvm::DenseSet<const Expr *> Selected;
    forEach<Expr>(Function->getBody(), [&](const Expr *E) {
      // Only a field that is read at once: its address leads to the others.
      const auto *Read = dyn_cast<ImplicitCastExpr>(E);
      const auto *Member =
          Read && Read->getCastKind() == CK_LValueToRValue
              ? dyn_cast<MemberExpr>(Read->getSubExpr()->IgnoreParens())
              : nullptr;
      const auto *Name =
          dyn_cast<DeclRefExpr>(Member ? Member->getBase()->IgnoreParens() : E);
      if (Name && Name->getType()->isRecordType() &&
          Selected.insert(Name).second)
        Fields[Name->getDecl()].push_back(
            Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr);
    });
  }

  llvm::DenseSet<const FunctionDecl *> Scanned;
  /// Null stands for any other use.
  llvm::DenseMap<const ValueDecl *, SmallVector<const FieldDecl *>> Fields;
};
} // namespace

std::optional<std::pair<int64_t, int64_t>> usedBytesOf(const VarDecl *Variable,
                                                       const Layouts &Types) {
  const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  if (!Function)
    return std::nullopt;
  FieldUses &Uses = memoOf<FieldUses>(Variable->getASTContext());
  Uses.scan(Function);
  const auto &Fields = Uses.Fields[Variable];
  if (Fields.empty() || llvm::is_contained(Fields, nullptr))
    return std::nullopt;
  std::pair<int64_t, int64_t> Range(INT64_MAX, 0);
  for (const FieldDecl *Field : Fields) {
    const int64_t Offset = Types.offsetOf(Field);
    Range = {
        std::min(Range.first, Offset),
        std::max(Range.second, Offset + Types.sizeOf(Field->getType()) - 1)};
  }
  return Range;
}

} // namespace cudalint
