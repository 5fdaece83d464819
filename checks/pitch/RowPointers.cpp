#include "checks/pitch/RowPointers.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/Sums.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {

std::string withSuffix(StringRef Base, StringRef Word) {
  if (Base.contains('_'))
    return (Base.rtrim('_') + "_" + Word).str();
  return Base.str() + Word.take_front().upper() + Word.drop_front().str();
}

/// Whether an expression can be evaluated earlier, and where a guard fails.
static bool isHarmless(const Expr *E, const ASTContext &Context) {
  bool Harmless = true;
  forEachStatement(E, [&](const Stmt *S) {
    if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      Harmless &= Unary->isArithmeticOp();
    else if (const auto *Binary = dyn_cast<BinaryOperator>(S))
      Harmless &= !Binary->isAssignmentOp() &&
                  (!llvm::is_contained({BO_Div, BO_Rem}, Binary->getOpcode()) ||
                   Binary->getRHS()->isEvaluatable(Context));
    else if (const auto *Member = dyn_cast<MemberExpr>(S))
      Harmless &= !Member->isArrow();
    else if (const auto *Call = dyn_cast<CallExpr>(S))
      Harmless &=
          nameOf(Call->getDirectCallee()).starts_with("__fetch_builtin") ||
          (llvm::is_contained<StringRef>({"min", "max"},
                                         nameOf(Call->getDirectCallee())) &&
           isLibrary(Call->getDirectCallee()));
    else
      Harmless &= !isa<ArraySubscriptExpr>(S);
  });
  return Harmless;
}

namespace {

class RowWriter {
public:
  using Group = SmallVector<const RowStep *>;

  explicit RowWriter(const FunctionDecl *Holder)
      : Holder(Holder), Context(Holder->getASTContext()),
        Sources(Context.getSourceManager()), Parents(parentsIn(Holder)),
        Edits(Context) {
    forEach<LabelStmt>(Holder->getBody(),
                       [&](const Stmt *) { HasLabels = true; });
  }

  RewriteResult write(ArrayRef<RowStep> Steps) {
    llvm::MapVector<StringRef, Group> Rows;
    for (const RowStep &Step : Steps)
      if (Step.Holder == Holder && wantsPointer(Step))
        Rows[Step.Row].push_back(&Step);
    for (const Group &Same : llvm::make_second_range(Rows))
      place(Same);
    // An inner statement's brace closes first.
    for (const auto &[Statement, Lines] :
         llvm::reverse(llvm::make_second_range(Declarations)))
      surround(Statement, Lines, {}, Edits);
    for (const RowStep &Step : Steps)
      replace(Step);
    removeUnused();
    return Edits.finish({});
  }

private:
  SourceLocation startOf(const Stmt *S) const {
    return Sources.getExpansionLoc(S->getBeginLoc());
  }

  /// Arithmetic that is kept or passed on makes a pointer as it is.
  bool wantsPointer(const RowStep &Step) const {
    const Stmt *User = Step.Site;
    for (const BinaryOperator *Sum = nullptr;
         (Sum = dyn_cast_or_null<BinaryOperator>(User)) && Sum->isAdditiveOp();)
      User = Parents.getParentIgnoreParens(User);
    const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
    return (isa_and_nonnull<ArraySubscriptExpr>(User) ||
            (Unary && Unary->getOpcode() == UO_Deref)) &&
           all_of(Step.Inputs, [&](const Expr *Input) {
             return isHarmless(Input, Context);
           });
  }

  /// Whether a row is the same from before a run of statements to its end.
  bool holdsThrough(const Group &Steps, ArrayRef<const Stmt *> Run) const {
    const SourceLocation Start = startOf(Run.front());
    // A loop's `#pragma` has to stay with the loop.
    bool Holds = !isa<AttributedStmt, SwitchCase>(Run.front()) && !HasLabels &&
                 !hasPreprocessing({Start, Run.back()->getEndLoc()}, Context);
    for (const RowStep *Step : Steps)
      for (const Expr *Input : Step->Inputs)
        forEach<DeclRefExpr>(Input, [&](const DeclRefExpr *Name) {
          if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
            Holds &=
                Sources.isBeforeInTranslationUnit(
                    Sources.getExpansionLoc(Variable->getLocation()), Start) &&
                none_of(Run,
                        [&](const Stmt *S) { return mayChange(S, Variable); });
        });
    return Holds;
  }

  /// The steps by the statement of a block that holds them.
  static llvm::MapVector<const Stmt *, Group> split(const Group &Steps,
                                                    const Stmt *Block) {
    llvm::MapVector<const Stmt *, Group> Parts;
    for (const Stmt *Child : Block->children())
      for (const RowStep *Step : Steps)
        if (holds(Child, Step->Site))
          Parts[Child].push_back(Step);
    return Parts;
  }

  /// Declares a pointer in the innermost block that holds all the steps. Where
  /// the row changes among them, each part gets its own.
  void place(const Group &Steps) {
    const auto HoldsAll = [&](const Stmt *S) {
      return all_of(Steps,
                    [&](const RowStep *Step) { return holds(S, Step->Site); });
    };
    const Stmt *Block = Steps.front()->Site, *Bare = nullptr;
    for (; Block && !(isa<CompoundStmt>(Block) && HoldsAll(Block));
         Block = Parents.getParent(Block))
      if (const Stmt *Parent = Parents.getParent(Block);
          Parent && isBodyOf(Block, Parent) && HoldsAll(Block) &&
          holdsThrough(Steps, Block))
        Bare = Block;
    if (!Block)
      return;
    const auto Parts = split(Steps, Block);
    const SmallVector<const Stmt *> All(Block->children());
    const ArrayRef<const Stmt *> Run(find(All, Parts.front().first),
                                     find(All, Parts.back().first) + 1);
    if (!isa_and_nonnull<SwitchStmt>(Parents.getParent(Block)) &&
        Block->getBeginLoc().isFileID() && holdsThrough(Steps, Run))
      declare(Steps, Run.front(), nullptr);
    else if (Bare)
      declare(Steps, Bare, Parents.getParent(Bare));
    else if (Parts.size() > 1)
      for (const Group &Part : llvm::make_second_range(Parts))
        place(Part);
    else if (Steps.size() > 1)
      for (const RowStep *Step : Steps)
        place({Step});
  }

  void declare(const Group &Steps, const Stmt *Before, const Stmt *Control) {
    const RowStep &First = *Steps.front();
    const Expr *Pointer = First.Pointer->IgnoreParenCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(Pointer);
        Member && isLibrary(Member->getMemberDecl()))
      Pointer = Member->getBase()->IgnoreParenCasts();
    std::string Wanted = "row";
    if (const auto *Member = dyn_cast<MemberExpr>(Pointer))
      Wanted = withSuffix(Member->getMemberDecl()->getName(), "row");
    else if (const VarDecl *Variable = variableNamedBy(Pointer))
      Wanted = withSuffix(Variable->getName(), "row");
    const std::string Name = Edits.freshName(Wanted, writtenForm(Holder));
    auto &[Statement, Lines] = Declarations[startOf(Before)];
    Statement = {
        Sources.getExpansionRange(statementRange(Before, Context)).getAsRange(),
        Control};
    Lines.push_back(First.Type + Name + " = " + First.Row + ";");
    for (const RowStep *Step : Steps)
      Names[Step] = Name;
  }

  void replace(const RowStep &Step) {
    const std::string Name = Names.lookup(&Step);
    auto Sum = Step.Column;
    std::string Text;
    if (isa<ArraySubscriptExpr>(Step.Site)) {
      Text = (Name.empty() ? "(" + Step.Row + ")" : Name) + "[" +
             (Sum.empty() ? "0" : spellSum(Sum)) + "]";
    } else {
      Sum.insert(Sum.begin(), {Name.empty() ? Step.Row : Name, false});
      if (isa<CompoundAssignOperator>(Step.Site))
        Text = Edits.text(Step.Pointer) + " = ";
      Text += spellSum(Sum);
    }
    Edits.replace(Step.Site->getSourceRange(), Text);
  }

  /// Takes out the variables that held a packed index and nothing else.
  void removeUnused() {
    SmallVector<const DeclStmt *> Candidates;
    forEach<DeclStmt>(Holder->getBody(), [&](const DeclStmt *S) {
      if (S->isSingleDecl() && S->getBeginLoc().isFileID() &&
          S->getEndLoc().isFileID() && isa<CompoundStmt>(Parents.getParent(S)))
        Candidates.push_back(S);
    });
    const ArrayRef<Token> Text =
        rawTokens(Holder->getBody()->getSourceRange(), Context);
    for (const DeclStmt *S : llvm::reverse(Candidates)) {
      const auto *Variable = dyn_cast<VarDecl>(S->getSingleDecl());
      if (!Variable || !Variable->getType()->isIntegerType() ||
          !Variable->getInit() || !isHarmless(Variable->getInit(), Context) ||
          !isLeftUnused(Variable, Text))
        continue;
      const auto Next =
          Lexer::findNextToken(S->getEndLoc(), Sources, Context.getLangOpts(),
                               /*IncludeComments=*/true);
      // A comment on its line is about it, so the maintainer decides.
      if (Next && Next->isNot(tok::hash) &&
          (Next->isNot(tok::comment) ||
           Sources.getSpellingLineNumber(Next->getLocation()) >
               Sources.getSpellingLineNumber(S->getEndLoc())))
        Edits.overwrite({S->getBeginLoc(), Next->getLocation()}, "");
    }
  }

  bool isLeftUnused(const VarDecl *Variable, ArrayRef<Token> Text) const {
    const auto IsReplaced = [&](SourceLocation At) {
      return any_of(Edits.changes(), [&](const Editor::Change &E) {
        return E.Where.Begin <= At && At < E.Where.End;
      });
    };
    const auto Names = [&](StringRef New) {
      SmallVector<StringRef> Words;
      llvm::SplitString(New, Words, " \t\r\n()[]<>+-*/%&|^~!?:=.,;");
      return llvm::is_contained(Words, Variable->getName());
    };
    bool Kept = !Variable->isReferenced() ||
                any_of(Edits.changes(),
                       [&](const Editor::Change &E) { return Names(E.Text); });
    // The text has the uses under `#if`, and the tree those in macros.
    for (const Token &T : Text)
      Kept |= wordOf(T) == Variable->getName() &&
              T.getLocation() != Variable->getLocation() &&
              !IsReplaced(T.getLocation());
    forEach<DeclRefExpr>(Holder->getBody(), [&](const DeclRefExpr *Name) {
      Kept |= Name->getDecl() == Variable && Name->getLocation().isMacroID();
    });
    return !Kept;
  }

  const FunctionDecl *Holder;
  const ASTContext &Context;
  const SourceManager &Sources;
  const ParentMap &Parents;
  Editor Edits;
  /// A jump may not pass a declaration.
  bool HasLabels = false;
  std::map<SourceLocation,
           std::pair<WrittenStatement, SmallVector<std::string>>>
      Declarations;
  llvm::DenseMap<const RowStep *, std::string> Names;
};

} // namespace

RewriteResult writeRowSteps(ArrayRef<RowStep> Steps) {
  // A step is seen once for each launch and instantiation.
  std::vector<RowStep> Distinct;
  for (const RowStep &Step : Steps) {
    const auto Earlier = llvm::find_if(Distinct, [&](const RowStep &Other) {
      return Other.Site->getSourceRange() == Step.Site->getSourceRange();
    });
    if (Earlier == Distinct.end())
      Distinct.push_back(Step);
    else if (Earlier->Row != Step.Row || Earlier->Column != Step.Column)
      return Refusal{.Reason =
                         "the same code would have to change in two ways"};
  }
  llvm::stable_sort(Distinct, [](const RowStep &A, const RowStep &B) {
    return A.Site->getBeginLoc() < B.Site->getBeginLoc();
  });
  return RowWriter(Distinct.front().Holder).write(Distinct);
}

} // namespace cudalint
