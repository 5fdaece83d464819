#include "checks/rewrite/steps/ValueText.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/Sums.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudalint {

namespace {

class Speller {
public:
  explicit Speller(const Whereabouts &At)
      : At(At), Kernel(At.Kernel), Trace(At.Trace),
        Expand(Expander::KeepLoopVariables, At.Assumed) {
    const ParentMap &Parents = parentsIn(Kernel);
    for (const Stmt *Inner = At.Statements.front();
         const Stmt *Outer = Parents.getParent(Inner); Inner = Outer) {
      SmallVector<const Decl *> Declared;
      for (const Stmt *Earlier : Outer->children()) {
        if (Earlier == Inner)
          break;
        if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Earlier))
          llvm::append_range(Declared, Declaration->decls());
      }
      for (const Decl *D : llvm::reverse(Declared))
        add(dyn_cast<VarDecl>(D));
    }
    for (const ParmVarDecl *Parameter : Kernel->parameters())
      add(Parameter);
  }

  std::string spell(const Polynomial &Value, bool Wide) {
    std::vector<std::pair<std::string, bool>> Addends;
    Polynomial Rest = Value;
    // A variable takes the place of as many products as it has.
    for (const auto &[Name, Held] : Variables) {
      const auto &[Factors, Coefficient] = *Held.products().rbegin();
      const auto Match = Rest.products().find(Factors);
      if (Match == Rest.products().end() || Match->second % Coefficient != 0)
        continue;
      const int64_t Times = Match->second / Coefficient;
      const Polynomial Left = Rest - Held * Polynomial(Times);
      if (variableProducts(Left) + variableProducts(Held) >
          variableProducts(Rest))
        continue;
      Addends.push_back(product(Times, {Name}, Wide));
      Rest = Left;
    }
    for (const auto &[Factors, Coefficient] : llvm::reverse(Rest.products())) {
      SmallVector<std::string> Names;
      for (const Term *Factor : Factors)
        if (Names.emplace_back(spellFactor(Factor)).empty())
          return "";
      Addends.push_back(product(Coefficient, Names, Wide));
    }
    return Addends.empty() ? "0" : spellSum(Addends);
  }

private:
  static size_t variableProducts(const Polynomial &Value) {
    return Value.products().size() - Value.products().count({});
  }

  static std::pair<std::string, bool>
  product(int64_t Coefficient, SmallVector<std::string> Names, bool Wide) {
    const uint64_t Magnitude = llvm::AbsoluteValue(Coefficient);
    if (Magnitude != 1 || Names.empty() || Wide)
      Names.insert(Names.begin(),
                   std::to_string(Magnitude) + (Wide ? "LL" : ""));
    return {llvm::join(Names, " * "), Coefficient < 0};
  }

  /// What a variable holds before the statements. Null if not known.
  const Term *valueOf(const VarDecl *Variable) const {
    if (!mayChange(Kernel->getBody(), Variable)) {
      if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable))
        return Trace.Parameters[Parameter->getFunctionScopeIndex()].front();
      return Trace.Values.lookup(Variable->getInit());
    }
    SmallVector<const Stmt *> Readers(At.Statements);
    // A counter has the same value in its loop's condition.
    for (const Stmt *S = Readers.front(); S; S = parentsIn(Kernel).getParent(S))
      if (const auto *For =
              dyn_cast_or_null<ForStmt>(parentsIn(Kernel).getParent(S));
          For && For->getBody() == S && For->getCond() &&
          !mayChange(S, Variable))
        Readers.push_back(For->getCond());
    const Term *Read = nullptr;
    for (const Stmt *S : Readers) {
      if (mayChange(S, Variable))
        return nullptr;
      forEach<ImplicitCastExpr>(S, [&](const ImplicitCastExpr *Cast) {
        if (!Read && Cast->getCastKind() == CK_LValueToRValue &&
            variableNamedBy(Cast) == Variable)
          Read = Trace.Values.lookup(Cast);
      });
    }
    return Read;
  }

  void add(const VarDecl *Variable) {
    if (!Variable || !Variable->getIdentifier() ||
        !Seen.insert(Variable->getName()).second || isHidden(Variable))
      return;
    Visible.insert(Variable);
    if (!Variable->getType()->isIntegerType() || !Variable->hasLocalStorage())
      return;
    if (const Term *Value = valueOf(Variable))
      if (const Polynomial Held = Expand(Value); !Held.constant())
        Variables.emplace_back(Variable->getName(), Held);
  }

  /// Whether a macro of the variable's name is defined before the statements.
  bool isHidden(const VarDecl *Variable) const {
    return any_of(directivesIn({Variable->getLocation(),
                                At.Statements.front()->getBeginLoc()},
                               Kernel->getASTContext()),
                  [&](const LogicalLine *Line) {
                    return Line->definedName() == Variable->getName();
                  });
  }

  /// A macro, a constant, or a member of a parameter that does not change.
  bool isNamed(const Term *Symbol) const {
    if (llvm::is_contained(Trace.Constants, Symbol))
      return !Seen.contains(Symbol->About->Name) ||
             !Symbol->About->Declaration ||
             Visible.contains(Symbol->About->Declaration);
    for (const auto [Parameter, Symbols] :
         llvm::zip(Kernel->parameters(), Trace.Parameters))
      if (llvm::is_contained(Symbols, Symbol))
        return Visible.contains(Parameter) && Symbols.size() > 1 &&
               !mayChange(Kernel->getBody(), Parameter);
    return false;
  }

  std::string spellFactor(const Term *Factor) {
    static const std::map<Op, StringRef> Builtins = {
        {Op::ThreadIdx, "threadIdx."},
        {Op::BlockIdx, "blockIdx."},
        {Op::BlockDim, "blockDim."},
        {Op::GridDim, "gridDim."}};
    static const std::map<Op, StringRef> Operators = {
        {Op::Div, "/"}, {Op::Rem, "%"}, {Op::Shr, ">>"}, {Op::And, "&"}};
    if (std::string Name = nameFor(Polynomial(Factor)); !Name.empty())
      return Name;
    if (const auto Found = Builtins.find(Factor->Kind); Found != Builtins.end())
      return Found->second.str() + "xyz"[Factor->Value];
    if (Factor->is(Op::Symbol)) {
      const std::string Name = isNamed(Factor) ? Factor->About->Name : "";
      // Another build may make a sum of it.
      const bool IsMacro =
          !Name.empty() &&
          Kernel->getASTContext().Idents.get(Name).hadMacroDefinition();
      return IsMacro ? "(" + Name + ")" : Name;
    }
    const auto Found = Operators.find(Factor->Kind);
    if (Found == Operators.end())
      return "";
    // A sum could have another sign than in the source, so it is not written.
    SmallVector<std::string, 2> Operands;
    for (const Term *Operand : Factor->operands()) {
      const Polynomial Value = Expand(Operand);
      std::string Name = nameFor(Value);
      if (const auto Constant = Value.constant())
        Name = std::to_string(*Constant);
      else if (Name.empty() && Value == Polynomial(Operand))
        Name = spellFactor(Operand);
      if (Operands.emplace_back(Name).empty())
        return "";
    }
    return llvm::formatv("({0} {1} {2})", Operands[0], Found->second,
                         Operands[1]);
  }

  std::string nameFor(const Polynomial &Value) const {
    for (const auto &[Name, Held] : Variables)
      if (Held == Value)
        return Name;
    return "";
  }

  const Whereabouts &At;
  const FunctionDecl *Kernel;
  const KernelTrace &Trace;
  Expander Expand;
  llvm::StringSet<> Seen;
  llvm::DenseSet<const ValueDecl *> Visible;
  /// The latest declaration first.
  std::vector<std::pair<std::string, Polynomial>> Variables;
};

} // namespace

std::string spellValue(const Polynomial &Value, const Whereabouts &At,
                       bool Wide) {
  return Speller(At).spell(Value, Wide);
}

std::string spellOperand(const Polynomial &Value, const Whereabouts &At) {
  const std::string Text = spellValue(Value, At);
  return Text.find_first_of(" -") == std::string::npos ? Text
                                                       : "(" + Text + ")";
}

} // namespace cudalint
