// migrate-textures: references become objects under the same names.
//
//   texture<float, 2> image;
//   cudaBindTextureToArray(image, array);
//   tex2D(image, x, y)
//
//   static __constant__ cudaTextureObject_t image;
//   static cudaTextureDesc imageDesc = {...};
//   bindArrayTexture(image, imageDesc, array);
//   tex2D<float>(image, x, y)

#include "checks/texture/MigrateTextures.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/texture/TexelFormat.h"
#include "checks/texture/TextureHelpers.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

static bool isFormat(const Expr *Argument) {
  QualType Type = Argument->getType();
  if (Type->isPointerType())
    Type = Type->getPointeeType();
  return Type->isRecordType();
}

static bool namesFormat(const ReferenceUse &Use) {
  return Use.Member && Use.Member->getMemberDecl()->getName() == "channelDesc";
}

namespace {

class Migration {
public:
  explicit Migration(Program &Unit)
      : Unit(Unit), Context(Unit.context()),
        Sources(Context.getSourceManager()), Edits(Context), Helpers(Context) {}

  RewriteResult run(ArrayRef<TextureReference> References) {
    if (std::string Reason = migrationRefusal(Unit, References);
        !Reason.empty())
      Edits.refuse(std::move(Reason));
    for (const TextureReference &Reference : References) {
      if (!Edits.refused())
        migrateDeclaration(Reference);
      for (const ReferenceUse &Use : Reference.Uses)
        if (!Edits.refused())
          migrateUse(Reference, Use);
    }
    if (!Edits.refused())
      addHelpers(References);
    return Edits.finish({.Rewrite = MigrateTextures.str(),
                         .Title = "turn the references into objects",
                         .Assumes = assumptions(References)});
  }

private:
  Assumptions assumptions(ArrayRef<TextureReference> References) const {
    Assumptions All;
    if (!Binders.empty())
      All.add(Assumption::Behaviour,
              "makes binding and unbinding wait for the device, which takes "
              "time and fails while a stream is captured");
    All.add(Assumption::Callers,
            "assumes that no other file uses a reference, binds one at an "
            "offset, or launches between a change of a setting and a bind");
    All.add(Assumption::Resources,
            "takes 8 bytes of constant memory for each reference");
    if (BindsWithoutSize)
      All.add(Assumption::Resources,
              "assumes that the GPU takes linear textures of 2^28 texels");
    for (const TextureReference &Reference : References)
      if (!Edits.refused() && dependsOnBuild(Reference))
        All.add(Assumption::Build, "assumes that '" +
                                       Reference.Variable->getNameAsString() +
                                       "' has the same type in every build");
    return All;
  }

  /// Whether the new code spells out what a macro or an alias decides.
  static bool dependsOnBuild(const TextureReference &Reference) {
    const TemplateSpecializationTypeLoc Type = typeOf(Reference.Variable);
    if (Reference.IsSurface)
      return false;
    const TemplateArgumentLoc Texel = Type.getArgLoc(0);
    const auto *Alias = Texel.getArgument().getAsType()->getAs<TypedefType>();
    if ((Texel.getLocation().isMacroID() ||
         (Alias && !isLibrary(Alias->getDecl()))) &&
        (Reference.NormalizedRead || !Reference.Variable->getDeclContext()
                                          ->getRedeclContext()
                                          ->isTranslationUnit()))
      return true;
    if (Type.getNumArgs() < 3)
      return false;
    const auto *Mode = dyn_cast<DeclRefExpr>(
        Type.getArgLoc(2).getSourceExpression()->IgnoreParenImpCasts());
    return !Mode || Mode->getLocation().isMacroID() ||
           !isLibrary(Mode->getDecl());
  }

  std::string samplingName(const TextureReference &Reference) {
    return Helpers.name(Reference.Variable->getName().str() + "Desc");
  }

  std::string formatName(const TextureReference &Reference) {
    return Helpers.name(Reference.Variable->getName().str() + "Format");
  }

  static bool keepsFormat(const TextureReference &Reference) {
    return Reference.initializer(3) ||
           llvm::any_of(Reference.Uses, namesFormat);
  }

  static TemplateSpecializationTypeLoc typeOf(const VarDecl *Variable) {
    return Variable->getTypeSourceInfo()
        ->getTypeLoc()
        .getAsAdjusted<TemplateSpecializationTypeLoc>();
  }

  /// As written, since a typedef or a macro may depend on the build.
  std::string texel(const TextureReference &Reference, const DeclContext *In) {
    const VarDecl *Variable = Reference.Variable;
    if (!Variable->getDeclContext()->getRedeclContext()->Encloses(In))
      return textOf(Reference.Texel.getCanonicalType(), Context);
    // A macro's name is part of the text even where it is not all of the type.
    const CharSourceRange Written = Sources.getExpansionRange(
        typeOf(Variable).getArgLoc(0).getSourceRange());
    return Edits.text(Written.getAsRange());
  }

  /// The end of the line on which a variable's declaration ends.
  SourceLocation afterDeclaration(const VarDecl *Variable) {
    const FileID File = Sources.getFileID(Variable->getLocation());
    for (const Token &Next :
         rawTokens({Variable->getLocation(), Sources.getLocForEndOfFile(File)},
                   Context))
      if (Next.is(tok::semi))
        return Edits.endOfLine(Next.getEndLoc());
    Edits.refuse("a declaration ends inside a macro");
    return Variable->getLocation();
  }

  void migrateDeclaration(const TextureReference &Reference) {
    const VarDecl *Variable = Reference.Variable;
    const auto Type = typeOf(Variable);
    if (!Type ||
        !isLibrary(Type.getTypePtr()->getTemplateName().getAsTemplateDecl()) ||
        Type.getRAngleLoc().isMacroID()) {
      Edits.refuse("the type of '" + Variable->getNameAsString() +
                   "' is written elsewhere");
      return;
    }
    Edits.replace({Variable->getBeginLoc(), Type.getEndLoc()},
                  formatv("static __constant__ cuda{0}Object_t",
                          Reference.IsSurface ? "Surface" : "Texture"));
    if (Variable->getEndLoc() != Variable->getLocation())
      Edits.replace({Variable->getLocation(), Variable->getEndLoc()},
                    Variable->getNameAsString());
    const auto Initial = [&](unsigned Position, const std::string &Default) {
      const Expr *Given = Reference.initializer(Position);
      return Given ? Edits.text(Given) : Default;
    };
    std::string Added;
    const std::string Start = Edits.newline(Variable->getLocation()).str() +
                              Edits.indentation(Variable->getBeginLoc());
    if (!Reference.IsSurface && !Reference.Uses.empty())
      Added += formatv("{0}static cudaTextureDesc {1} = {{"
                       "{0}    {{{2}, {2}, {2}},{0}    {3}, {4}{5}};",
                       Start, samplingName(Reference),
                       Initial(2, "cudaAddressModeClamp"),
                       Initial(1, "cudaFilterModePoint"), readMode(Reference),
                       Reference.initializer(0)
                           ? ", /*sRGB=*/0, /*borderColor=*/{}," + Start +
                                 "    /*normalizedCoords=*/" + Initial(0, "")
                           : "");
    if (keepsFormat(Reference))
      Added +=
          formatv("{0}static cudaChannelFormatDesc {1} = {2};", Start,
                  formatName(Reference),
                  Initial(3, describe(Reference, Variable->getDeclContext())));
    Edits.insertAt(afterDeclaration(Variable), std::move(Added));
  }

  static StringRef readMode(const TextureReference &Reference) {
    return Reference.NormalizedRead ? "cudaReadModeNormalizedFloat"
                                    : "cudaReadModeElementType";
  }

  std::string describe(const TextureReference &Reference,
                       const DeclContext *In) {
    return "cudaCreateChannelDesc<" + texel(Reference, In) + ">()";
  }

  /// Replaces one token where it is written, be that in a macro's body.
  void replaceToken(SourceLocation Token, std::string Text) {
    const SourceLocation Written = Sources.getSpellingLoc(Token);
    if (Sources.isWrittenInScratchSpace(Written))
      Edits.refuse("the code to change is pasted together by a macro");
    Edits.replace(Written, std::move(Text));
  }

  static SourceLocation calleeLocation(const CallExpr *Call) {
    return Call->getCallee()->IgnoreParenImpCasts()->getExprLoc();
  }

  void migrateUse(const TextureReference &Reference, const ReferenceUse &Use) {
    if (Use.Member) {
      migrateSetting(Reference, Use);
    } else if (Use.Kind == ReferenceUse::Bind) {
      migrateBind(Reference, Use);
    } else if (Use.Kind == ReferenceUse::Unbind) {
      replaceToken(calleeLocation(Use.Call), Helpers.unbind());
      if (Use.Call->getArg(0)->getType()->isPointerType())
        Edits.replace(Use.Call->getArg(0)->getSourceRange(),
                      Edits.text(Use.Name));
    } else if (!Reference.IsSurface) {
      migrateFetch(Reference, Use);
    }
  }

  void migrateSetting(const TextureReference &Reference,
                      const ReferenceUse &Use) {
    if (Use.Member->isArrow())
      Edits.refuse("a setting is reached through a pointer");
    if (namesFormat(Use)) {
      Edits.replace({Use.Name->getLocation(), Use.Member->getMemberLoc()},
                    formatName(Reference));
      return;
    }
    // The name in a macro's argument may stand for the texture as well.
    Edits.text(Use.Member);
    replaceToken(Use.Name->getLocation(), samplingName(Reference));
    if (Use.Member->getMemberDecl()->getName() == "normalized")
      replaceToken(Use.Member->getMemberLoc(), "normalizedCoords");
  }

  void migrateFetch(const TextureReference &Reference,
                    const ReferenceUse &Use) {
    std::string Type = texel(Reference, Use.Holder);
    if (Reference.NormalizedRead) {
      const size_t Channels =
          Unit.arena().Types.of(Reference.Texel).Leaves.size();
      // A `short1` was read as a `float1`.
      Type = Reference.Texel->isRecordType()
                 ? "float" + std::to_string(Channels)
                 : "float";
    }
    const Expr *Callee = Use.Call->getCallee()->IgnoreParenImpCasts();
    const SourceLocation Name = calleeLocation(Use.Call);
    const std::string Text = calleeName(Use.Call).str() + "<" + Type + ">";
    if (Callee->getEndLoc() == Name)
      replaceToken(Name, Text);
    else
      Edits.replace({Name, Callee->getEndLoc()}, Text);
  }

  void migrateBind(const TextureReference &Reference, const ReferenceUse &Use) {
    const CallExpr *Call = Use.Call;
    const ApiFunction &Known = *bindFunction(calleeName(Call));
    const auto Arguments = ArrayRef(Call->getArgs(), Call->getNumArgs())
                               .take_until(llvm::IsaPred<CXXDefaultArgExpr>)
                               .drop_front(Known.Reference);
    if (llvm::any_of(Arguments.drop_front(2),
                     [](const Expr *E) { return E->isTypeDependent(); })) {
      // Only an instantiation tells a format from a size, and it makes the
      // edit.
      if (llvm::count_if(Reference.Uses, [&](const ReferenceUse &Other) {
            return Other.Name->getLocation() == Use.Name->getLocation();
          }) == 1)
        Edits.refuse("a template that binds a reference is not instantiated");
      return;
    }
    const Expr *Memory = Arguments[1];
    const Expr *Format =
        Arguments.size() > 2 && isFormat(Arguments[2]) ? Arguments[2] : nullptr;
    const std::string Name = Edits.text(Use.Name);
    const std::string Scope =
        Name.substr(0, Name.size() - Reference.Variable->getName().size());
    Edits.replace(calleeLocation(Call), Reference.IsSurface
                                            ? Helpers.bindSurface()
                                            : Helpers.bind(Known.Memory));
    Edits.replace(Arguments[0]->getSourceRange(),
                  Reference.IsSurface
                      ? Name
                      : Name + ", " + Scope + samplingName(Reference));
    Binders.push_back(&Use);

    if (Known.Reference == 0) {
      // An array knows its format.
      if (Format && Format->HasSideEffects(Context, false))
        Edits.refuse("the format of a bind has side effects");
      if (Format)
        Edits.replace({Memory->getBeginLoc(), Format->getEndLoc()},
                      Edits.text(Memory));
      return;
    }
    std::string Added;
    if (!Format) {
      Added = ", " + (keepsFormat(Reference) ? Scope + formatName(Reference)
                                             : describe(Reference, Use.Holder));
    } else if (Format->getType()->isPointerType()) {
      const auto *Address = dyn_cast<UnaryOperator>(Format->IgnoreImpCasts());
      if (Address && Address->getOpcode() == UO_AddrOf)
        Edits.replace(Address->getOperatorLoc(), "");
      else
        Edits.replace(Format->getSourceRange(),
                      "*(" + Edits.text(Format) + ")");
    }
    // With no size, a bind took as many texels as the hardware can address.
    if (Arguments.size() == (Format ? 3 : 2)) {
      Added += ", sizeof(" + texel(Reference, Use.Holder) + ") << 28";
      BindsWithoutSize = true;
    }
    if (!Added.empty())
      Edits.insertAfter((Format ? Format : Memory)->getEndLoc(), Added);
  }

  /// Puts them after the last declaration that every caller can see.
  void addHelpers(ArrayRef<TextureReference> References) {
    for (const TextureReference &Reference : References)
      for (const ReferenceUse &Use : Reference.Uses)
        if (Use.Kind == ReferenceUse::Unbind)
          Binders.push_back(&Use);
    if (Binders.empty())
      return;
    const auto Candidates = llvm::reverse(References);
    const auto Home = llvm::find_if(Candidates, [&](const TextureReference &R) {
      const DeclContext *Scope =
          R.Variable->getDeclContext()->getRedeclContext();
      while (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope)) {
        if (!Namespace->isAnonymousNamespace())
          break;
        Scope = Scope->getParent()->getRedeclContext();
      }
      return llvm::all_of(Binders, [&](const ReferenceUse *Use) {
        return Scope->Encloses(Use->Holder) &&
               Sources.isBeforeInTranslationUnit(R.Variable->getLocation(),
                                                 Use->Name->getLocation());
      });
    });
    if (Home == Candidates.end()) {
      Edits.refuse("a reference is bound outside its namespace");
      return;
    }
    Style Look = Style::of(Binders.front()->Holder);
    Look.Newline = Edits.newline(Home->Variable->getLocation());
    Edits.insertAt(afterDeclaration(Home->Variable), Helpers.definitions(Look));
  }

  Program &Unit;
  const ASTContext &Context;
  const SourceManager &Sources;
  Editor Edits;
  TextureHelpers Helpers;
  /// The uses that call a helper.
  std::vector<const ReferenceUse *> Binders;
  bool BindsWithoutSize = false;
};

} // namespace

RewriteResult migrateTextures(Program &Unit,
                              ArrayRef<TextureReference> References) {
  return Migration(Unit).run(References);
}

} // namespace cudalint
