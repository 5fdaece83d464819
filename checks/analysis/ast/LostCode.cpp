#include "checks/analysis/ast/LostCode.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/LostOperands.h"
#include "checks/analysis/ast/Memo.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cudalint {
namespace {

struct UnitLosses {
  std::map<const FunctionDecl *, std::optional<Losses>> OfFunction;
  /// By the function as it is written.
  llvm::MapVector<const FunctionDecl *, SmallVector<const Losses *>> OfWritten;
  llvm::DenseSet<const Stmt *> Checks;
};

/// A stand-in in the making.
struct Piece {
  SmallVector<Expr *> Kept;
  SmallVector<LostWord> Words;
  /// A `return` or `throw` among them is a statement of the block itself.
  bool AlwaysExits = false;
};

/// An expression or a statement that is in the AST, and is not to be trusted.
struct BrokenPart : Piece {
  Stmt **Slot = nullptr;
  SourceRange Range;
  /// The same in the file.
  SourceRange Extent;
  QualType Type;
};

struct Block {
  Stmt **Slot = nullptr;
  SourceRange Range;
  /// What is lost before each statement, or after the last.
  std::map<size_t, Piece> Gaps;
};

class Mender {
public:
  Mender(const FunctionDecl *Function, const ParseRecord &Parse)
      : Function(Function), Context(Function->getASTContext()),
        Sources(Context.getSourceManager()), Macros(*Parse.Macros),
        Body(Function->getBody()), Tokens(parsedTokens(Function, Parse)),
        Operands(Function) {
    if (const FunctionDecl *Pattern = writtenForm(Function);
        Pattern != Function)
      forEachStatement(Pattern->getBody(),
                       [&](const Stmt *S) { Shared.insert(S); });
  }

  std::optional<Losses> run(bool ShowsError) {
    if (!ShowsError && !lostUseOfBroken())
      return std::nullopt;
    if (!isa<CompoundStmt>(Body) || !endsWhereWritten())
      return Found;
    // An instantiation may share even its body with the template.
    Body = rebuild(cast<CompoundStmt>(Body), {});
    takeApart(Body);
    for (BrokenPart &Part : Parts)
      *Part.Slot = RecoveryExpr::Create(
          Context, Part.Type, Part.Range.getBegin(), Part.Range.getEnd(), {});
    Found.IsReadable = true;
    for (const LostWord &Word : lostWords(Tokens, keptCode(), Macros))
      if (matters(Word))
        assign(Word);
    for (const BrokenPart &Part : Parts)
      *Part.Slot = standIn(Part, Part.Type, Part.Range);
    // Inner blocks first, as their slots move with the blocks around them.
    for (const Block &Each : llvm::reverse(Blocks))
      if (!Each.Gaps.empty())
        *Each.Slot = rebuild(cast<CompoundStmt>(*Each.Slot), Each.Gaps);
    const_cast<FunctionDecl *>(Function)->setBody(Body);
    return Found;
  }

private:
  SourceRange extentOf(const Stmt *S) const {
    return Sources.getExpansionRange(S->getSourceRange()).getAsRange();
  }

  SmallVector<const Stmt *> keptCode() const {
    SmallVector<const Stmt *> Kept = {Body};
    for (const BrokenPart &Part : Parts)
      llvm::append_range(Kept, Part.Kept);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        Kept.push_back(Init->getInit());
    return Kept;
  }

  void noteBroken(const LostWord &Word) {
    for (const NamedDecl *Named : Operands.meaningsOf(Word))
      if (!Found.Broken && Named->isInvalidDecl() && isa<ValueDecl>(Named))
        Found.Broken = Named;
  }

  /// Clang drops such a use without another error.
  bool lostUseOfBroken() {
    for (const LostWord &Word : lostWords(Tokens, keptCode(), Macros))
      noteBroken(Word);
    return Found.Broken != nullptr;
  }

  bool endsWhereWritten() const {
    return !Tokens.empty() &&
           (Body->getBeginLoc().isMacroID() ||
            depthIn(Body->getSourceRange(), tok::l_brace, tok::r_brace) == 1) &&
           (Body->getEndLoc().isMacroID() || Tokens.back().is(tok::r_brace));
  }

  /// The tokens from the start of a range to just before its end.
  ArrayRef<Token> tokensIn(SourceRange Range) const {
    const auto Find = [&](SourceLocation At) {
      return llvm::partition_point(ArrayRef(Tokens), [&](const Token &T) {
        return T.getLocation() < At;
      });
    };
    const Token *First = Find(Range.getBegin());
    return {First, std::max(First, Find(Range.getEnd()))};
  }

  int depthIn(SourceRange Range, tok::TokenKind Open,
              tok::TokenKind Close) const {
    int Depth = 0;
    for (const Token &T : tokensIn(Range))
      Depth += T.is(Open) - T.is(Close);
    return Depth;
  }

  /// Whether the paths through a statement are not those that are written.
  bool hasLostPaths(const Stmt *S) const {
    if (const auto *Loop = dyn_cast<CXXForRangeStmt>(S))
      return !Loop->getBeginStmt() || !Loop->getCond() ||
             Loop->getLoopVariable()->isInvalidDecl();
    if (!isa<SwitchStmt>(S))
      return false;
    auto Missing = llvm::count_if(tokensIn(extentOf(S)), [](const Token &T) {
      return wordOf(T) == "case";
    });
    forEach<CaseStmt>(S, [&](const CaseStmt *Case) {
      Missing -= Case->getLHS() && !Case->getLHS()->containsErrors();
    });
    return Missing > 0;
  }

  /// Finds the operands that have no error and are sure to be evaluated.
  static void salvage(Stmt *S, SmallVectorImpl<Expr *> &Kept) {
    auto *E = dyn_cast_or_null<Expr>(S);
    auto *Binary = dyn_cast_or_null<BinaryOperator>(S);
    if (E && !isBroken(E)) {
      if ((E->isPRValue() || Binary) && !E->hasPlaceholderType() &&
          !E->isTypeDependent() && !E->getType()->isFunctionPointerType())
        Kept.push_back(E);
    } else if (auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(S)) {
      for (Expr *Argument : Launch->arguments())
        salvage(Argument, Kept);
    } else if (Binary && Binary->isLogicalOp()) {
      salvage(Binary->getLHS(), Kept);
    } else if (isa_and_nonnull<Expr, DeclStmt>(S) &&
               !isa<AbstractConditionalOperator, StmtExpr, LambdaExpr>(S)) {
      for (Stmt *Child : S->children())
        salvage(Child, Kept);
    }
  }

  void giveUp(Stmt *&Slot, QualType Type) {
    BrokenPart &Part = Parts.emplace_back();
    Part.Slot = &Slot;
    Part.Range = Slot->getSourceRange();
    Part.Extent = extentOf(Slot);
    Part.Type = Type.isNull() || Type->isDependentType() ||
                        Type->containsErrors() || Type->isUndeducedType()
                    ? Context.IntTy
                    : Type;
    salvage(Slot, Part.Kept);
  }

  void takeApartBlock(Stmt *&Slot) {
    auto *Compound = cast<CompoundStmt>(Slot);
    const SourceRange Braces(Sources.getFileLoc(Compound->getLBracLoc()),
                             Sources.getFileLoc(Compound->getRBracLoc()));
    if (Blocks.empty() ||
        Braces.getBegin() == Sources.getSpellingLoc(Compound->getLBracLoc()))
      Blocks.push_back({&Slot, Braces});
    SourceLocation Last = Braces.getBegin();
    int Depth = 0;
    for (Stmt *&Child : Compound->body()) {
      // The parser may resume among the arguments of an unknown macro.
      const SourceLocation Begin = Child->getBeginLoc();
      if (Begin.isValid() && Begin.isFileID())
        Depth += depthIn({std::exchange(Last, Begin), Begin}, tok::l_paren,
                         tok::r_paren);
      const auto *Declarations = dyn_cast<DeclStmt>(Child);
      if ((Depth > 0 && Last == Begin) ||
          (Declarations && llvm::all_of(Declarations->decls(),
                                        std::mem_fn(&Decl::isInvalidDecl))))
        giveUp(Child, Context.IntTy);
      else
        takeApart(Child);
    }
  }

  /// Finds the blocks and the broken parts of a statement.
  void takeApart(Stmt *&Slot, QualType Type = {}) {
    if (!Slot)
      return;
    if (const auto *E = dyn_cast<Expr>(Slot)) {
      if (isBroken(E))
        giveUp(Slot, Type);
    } else if (hasLostPaths(Slot)) {
      giveUp(Slot, Context.IntTy);
    } else if (Shared.contains(Slot)) {
      return;
    } else if (isa<CompoundStmt>(Slot)) {
      takeApartBlock(Slot);
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(Slot)) {
      for (Decl *Declared : Declarations->decls())
        if (auto *Variable = dyn_cast<VarDecl>(Declared);
            Variable && Variable->hasInit())
          takeApart(*Variable->getInitAddress(), Variable->getType());
    } else {
      const QualType Inner =
          isa<ReturnStmt>(Slot) ? Function->getReturnType() : QualType();
      for (Stmt *&Child : Slot->children())
        takeApart(Child, Inner);
    }
  }

  void noteCall(const LostWord &Word) {
    if (Word.text() != "<<<" && !Word.isCalled())
      return;
    LostCall Call{Word.text()};
    for (const NamedDecl *Named : Operands.meaningsOf(Word))
      Call.Callee = Call.Callee ? Call.Callee : Named->getAsFunction();
    if (!Word.isMember())
      Found.Calls.push_back(Call);
  }

  static bool isExit(const LostWord &Word) {
    return Word.text() == "return" || Word.text() == "throw";
  }

  bool isKeyword(const LostWord &Word) const {
    return Context.Idents.get(Word.text()).isKeyword(Context.getLangOpts());
  }

  /// The AST has no node for each `else` or name of a type, lost or not.
  bool matters(const LostWord &Word) {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        if (Init->isWritten() && Init->getSourceLocation() == Word.Place)
          return false;
    if (isKeyword(Word))
      return isExit(Word) || Word.text() == "goto";
    return Word.text() == "<<<" || Word.isCalled() || mayCheck(Word) ||
           llvm::any_of(Operands.meaningsOf(Word),
                        llvm::IsaPred<VarDecl, FieldDecl, FunctionDecl>);
  }

  bool isStatementOf(const Block &Around, const LostWord &First) const {
    return !First.isInMacro() &&
           llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace},
                              First.kindAt(-1)) &&
           depthIn({Around.Range.getBegin(), First.Place}, tok::l_brace,
                   tok::r_brace) == 1;
  }

  /// Gives a word to each stand-in that may be at its place.
  void assign(const LostWord &Word) {
    noteBroken(Word);
    noteCall(Word);
    Found.IsReadable &= Word.text() != "goto";
    bool IsPlaced = false;
    for (BrokenPart &Part : Parts)
      if (Part.Extent.fullyContains(Word.Place)) {
        Part.Words.push_back(Word);
        IsPlaced |= Part.Range.getBegin().isFileID();
      }
    if (IsPlaced && !isExit(Word))
      return;
    Block &Around = *std::find_if(Blocks.rbegin(), std::prev(Blocks.rend()),
                                  [&](const Block &Each) {
                                    return Each.Range.fullyContains(Word.Place);
                                  });
    const auto Children = cast<CompoundStmt>(*Around.Slot)->body();
    const auto CountWhile = [&](auto Holds) -> size_t {
      return llvm::partition_point(
                 Children,
                 [&](const Stmt *Child) { return Holds(extentOf(Child)); }) -
             Children.begin();
    };
    const size_t First = CountWhile(
        [&](SourceRange Extent) { return Extent.getEnd() < Word.Place; });
    const size_t Last = CountWhile(
        [&](SourceRange Extent) { return Extent.getBegin() <= Word.Place; });
    // It is not known when a part of a statement runs, so it goes both before
    // that and after.
    for (size_t Gap = std::min(First, Last); Gap <= std::max(First, Last);
         ++Gap) {
      Around.Gaps[Gap].Words.push_back(Word);
      Around.Gaps[Gap].AlwaysExits |=
          First == Last && isExit(Word) && isStatementOf(Around, Word);
    }
  }

  bool mayCheck(const LostWord &Word) {
    const auto Lookup = [&](StringRef Name) { return Operands.named(Name); };
    // A plain function is an operand, and is judged by its body.
    return !Word.IsMacro && Word.text() != "<<<" && !isKeyword(Word) &&
           llvm::all_of(Operands.meaningsOf(Word),
                        [](const NamedDecl *Named) {
                          return isa<FunctionTemplateDecl>(Named) ||
                                 Named->isInvalidDecl();
                        }) &&
           looksLikeCheck(Word, Lookup);
  }

  Expr *standIn(const Piece &Lost, QualType Type, SourceRange Range) {
    SmallVector<Expr *> All = Lost.Kept;
    bool Checks = false;
    for (const Expr *Kept : Lost.Kept)
      if (!isa<LambdaExpr>(Kept))
        forEach<CallExpr>(Kept, [&](const CallExpr *Call) {
          // What is given a launch may well go on to check it.
          const bool IsLaunch = isa<CUDAKernelCallExpr>(Call);
          const FunctionDecl *Callee = Call->getDirectCallee();
          Found.Calls.push_back({IsLaunch ? "<<<" : nameOf(Callee), Callee});
          Checks |= IsLaunch;
        });
    for (const LostWord &Word : Lost.Words) {
      Operands.add(Word, All);
      Checks |= mayCheck(Word);
    }
    Expr *Made = RecoveryExpr::Create(Context, Type, Range.getBegin(),
                                      Range.getEnd(), All);
    if (Checks)
      memoOf<UnitLosses>(Context).Checks.insert(Made);
    return Made;
  }

  /// Adds the statements that stand in for those of a gap.
  void fill(const Piece &Gap, SmallVectorImpl<Stmt *> &Statements) {
    const SourceLocation At = Gap.Words.front().Place;
    Expr *Effects = standIn(Gap, Context.BoolTy, {At, Gap.Words.back().Place});
    const auto *Exit = llvm::find_if(Gap.Words, isExit);
    if (Exit == Gap.Words.end()) {
      Statements.push_back(Effects);
      return;
    }
    const QualType Result = Function->getReturnType();
    Stmt *Leave = nullptr;
    if (Exit->text() == "throw")
      Leave = new (Context) CXXThrowExpr(nullptr, Context.VoidTy, At, false);
    else
      Leave = ReturnStmt::Create(
          Context, At, Result->isVoidType() ? nullptr : standIn({}, Result, At),
          nullptr);
    if (Gap.AlwaysExits)
      Statements.append({Effects, Leave});
    else
      Statements.push_back(IfStmt::Create(Context, At,
                                          IfStatementKind::Ordinary, nullptr,
                                          nullptr, Effects, At, At, Leave));
  }

  CompoundStmt *rebuild(CompoundStmt *Old,
                        const std::map<size_t, Piece> &Gaps) {
    SmallVector<Stmt *> Statements;
    for (size_t I = 0; I <= Old->size(); ++I) {
      if (const auto Gap = Gaps.find(I); Gap != Gaps.end())
        fill(Gap->second, Statements);
      if (I < Old->size())
        Statements.push_back(Old->body_begin()[I]);
    }
    return CompoundStmt::Create(Context, Statements,
                                Old->getStoredFPFeaturesOrDefault(),
                                Old->getLBracLoc(), Old->getRBracLoc());
  }

  const FunctionDecl *Function;
  ASTContext &Context;
  const SourceManager &Sources;
  Preprocessor &Macros;
  Stmt *Body;
  std::vector<Token> Tokens;
  LostOperands Operands;
  /// The statements of the template, which all its instantiations may use.
  llvm::DenseSet<const Stmt *> Shared;
  std::vector<BrokenPart> Parts;
  /// Outer ones first.
  std::vector<Block> Blocks;
  Losses Found;
};

} // namespace

const Losses *standInForLostCode(const FunctionDecl *Function, bool ShowsError,
                                 const ParseRecord &Parse) {
  auto &Unit = memoOf<UnitLosses>(Function->getASTContext());
  const auto [Entry, IsNew] = Unit.OfFunction.try_emplace(Function);
  if (IsNew)
    Entry->second = Mender(Function, Parse).run(ShowsError);
  if (IsNew && Entry->second)
    Unit.OfWritten[writtenForm(Function)].push_back(&*Entry->second);
  return Entry->second ? &*Entry->second : nullptr;
}

SmallVector<const Losses *> lossesIn(const FunctionDecl *Written) {
  return memoOf<UnitLosses>(Written->getASTContext()).OfWritten.lookup(Written);
}

bool isAmidLostCode(SourceLocation Place, const ASTContext &Context) {
  return llvm::any_of(memoOf<UnitLosses>(Context).OfWritten.keys(),
                      [&](const FunctionDecl *Function) {
                        return Context.getSourceManager()
                            .getExpansionRange(
                                Function->getBody()->getSourceRange())
                            .getAsRange()
                            .fullyContains(Place);
                      });
}

bool mayBeLostCheck(const Stmt *S, const ASTContext &Context) {
  return isa_and_nonnull<RecoveryExpr>(S) &&
         memoOf<UnitLosses>(Context).Checks.contains(S);
}

} // namespace cudalint
