#include "checks/texture/TextureReferences.h"
#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudalint {

const ApiFunction *bindFunction(StringRef Name) {
  const ApiFunction *Known = apiFunction(Name);
  return Known && Known->Kind == ApiKind::BindReference ? Known : nullptr;
}

StringRef calleeName(const CallExpr *Call) {
  const auto *Open =
      dyn_cast<UnresolvedLookupExpr>(Call->getCallee()->IgnoreParenImpCasts());
  if (Open && Open->getName().isIdentifier())
    return Open->getName().getAsIdentifierInfo()->getName();
  return nameOf(Call->getDirectCallee());
}

const Expr *TextureReference::initializer(unsigned Position) const {
  const Expr *Init = Variable->getInit();
  const auto *Made =
      Init ? dyn_cast<CXXConstructExpr>(Init->IgnoreImplicit()) : nullptr;
  return Made && Position < Made->getNumArgs() &&
                 !isa<CXXDefaultArgExpr>(Made->getArg(Position))
             ? Made->getArg(Position)
             : nullptr;
}

bool TextureReference::has(ReferenceUse::Role Kind) const {
  return llvm::any_of(
      Uses, [&](const ReferenceUse &Use) { return Use.Kind == Kind; });
}

static std::optional<TextureReference> asReference(const VarDecl *Variable) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Variable->getType()->getAsCXXRecordDecl());
  if (!Class || !isLibrary(Class->getSpecializedTemplate()) ||
      !namespaceOf(Class).empty() ||
      !llvm::is_contained({"texture", "surface"}, Class->getName()))
    return std::nullopt;
  const TemplateArgumentList &Arguments = Class->getTemplateArgs();
  // The low bits of a `cudaTextureType` count the axes; 0xC marks a cubemap.
  const int64_t Axes = Arguments[1].getAsIntegral().getExtValue() & 0xF;
  return TextureReference{.Variable = Variable,
                          .IsSurface = Class->getName() == "surface",
                          .Texel = Arguments[0].getAsType(),
                          .Axes = Axes <= 3 ? static_cast<unsigned>(Axes) : 0,
                          .NormalizedRead =
                              Arguments.size() > 2 &&
                              !Arguments[2].getAsIntegral().isZero()};
}

/// Whether a node passes its operand on unchanged, by value or by address.
static bool passesOn(const Stmt *S) {
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(S))
    return Copy->getConstructor()->isCopyOrMoveConstructor();
  if (const auto *Unary = dyn_cast<UnaryOperator>(S))
    return Unary->getOpcode() == UO_AddrOf;
  return isa<ImplicitCastExpr, ParenExpr, MaterializeTemporaryExpr>(S);
}

static void describeSetting(ReferenceUse &Use, const ParentMap &Parents) {
  const Stmt *Target = Use.Member;
  if (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(
          Parents.getParentIgnoreParenImpCasts(const_cast<Stmt *>(Target)))) {
    Use.Subscript = Element->getIdx();
    Target = Element;
  }
  const Stmt *User = Parents.getParentIgnoreParens(Target);
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User);
  Use.Kind = Cast && Cast->getCastKind() == CK_LValueToRValue
                 ? ReferenceUse::ReadSetting
                 : ReferenceUse::WriteSetting;
  if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(User);
      Assignment && Assignment->getOpcode() == BO_Assign)
    Use.Assigned = Assignment->getRHS();
}

static ReferenceUse describeUse(const DeclRefExpr *Name,
                                const FunctionDecl *Holder) {
  const ParentMap &Parents = parentsIn(Holder);
  ReferenceUse Use{.Name = Name, .Holder = Holder};
  const Stmt *User = Parents.getParent(Name);
  while (User && passesOn(User))
    User = Parents.getParent(User);
  Use.Member = dyn_cast_or_null<MemberExpr>(User);
  Use.Call = dyn_cast_or_null<CallExpr>(User);
  if (Use.Member && isa<FieldDecl>(Use.Member->getMemberDecl()))
    describeSetting(Use, Parents);
  if (!Use.Call ||
      (Use.Call->getDirectCallee() && !isLibrary(Use.Call->getDirectCallee())))
    return Use;
  const StringRef Callee = calleeName(Use.Call);
  if (bindFunction(Callee))
    Use.Kind = ReferenceUse::Bind;
  else if (Callee == "cudaUnbindTexture")
    Use.Kind = ReferenceUse::Unbind;
  else if (llvm::any_of(
               ArrayRef<StringRef>{"tex1D", "tex2D", "tex3D", "texCube",
                                   "surf1D", "surf2D", "surf3D"},
               [&](StringRef Stem) { return Callee.starts_with(Stem); }))
    Use.Kind = ReferenceUse::Fetch;
  return Use;
}

std::vector<TextureReference> findTextureReferences(const Index &Functions) {
  llvm::MapVector<const Decl *, TextureReference> Found;
  for (const VarDecl *Variable : Functions.globals())
    if (auto Reference = asReference(Variable))
      Found.try_emplace(Variable->getCanonicalDecl(), std::move(*Reference));
  if (Found.empty())
    return {};

  const auto Scan = [&](const FunctionDecl *Holder) {
    forEach<DeclRefExpr>(Holder->getBody(), [&](const DeclRefExpr *Name) {
      auto *Named = Found.find(Name->getDecl()->getCanonicalDecl());
      if (Named != Found.end())
        Named->second.Uses.push_back(describeUse(Name, Holder));
    });
  };
  llvm::for_each(llvm::make_first_range(Functions.functions()), Scan);
  llvm::for_each(Functions.templates(), Scan);
  const auto References = llvm::make_second_range(Found);
  return {References.begin(), References.end()};
}

} // namespace cudalint
