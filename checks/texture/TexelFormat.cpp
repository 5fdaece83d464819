#include "checks/texture/TexelFormat.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudalint {

bool TexelFormat::isSupported() const {
  const unsigned Count = channels();
  return Kind != None && llvm::is_contained({1U, 2U, 4U}, Count) &&
         llvm::all_equal(ArrayRef(Widths).take_front(Count)) &&
         (bits() == 32 || bits() == 16 || (bits() == 8 && Kind != Float));
}

std::string TexelFormat::name() const {
  static constexpr llvm::StringLiteral Scalars[][3] = {{"char", "short", "int"},
                                                       {"char", "short", "int"},
                                                       {"", "half", "float"}};
  const std::string Scalar = Scalars[Kind][bits() / 16].str();
  if (channels() == 1)
    return (Kind == Unsigned ? "unsigned " : "") + Scalar;
  return (Kind == Unsigned ? "u" : "") + Scalar + std::to_string(channels());
}

std::optional<TexelFormat> runtimeFormat(const ApiCall::Argument &Holder,
                                         StringRef Path) {
  const auto Kind = constantOf(Holder[Path.str() + ".f"]);
  if (!Kind || *Kind < 0 || *Kind > TexelFormat::None)
    return std::nullopt;
  TexelFormat Format{.Kind = static_cast<TexelFormat::Number>(*Kind)};
  for (const auto [Width, Name] : llvm::zip(Format.Widths, StringRef("xyzw"))) {
    const Operand Field = Holder[Path.str() + "." + Name];
    const auto Bits = constantOf(Field);
    if (!Bits)
      return std::nullopt;
    Width = *Bits;
    if (!Format.Source || (Width != 0 && Field.Source))
      Format.Source = Field.Source;
  }
  return Format;
}

std::optional<TexelFormat> driverFormat(Operand Format, Operand Channels) {
  struct Element {
    int64_t Code;
    TexelFormat::Number Kind;
    int64_t Bits;
  };
  static constexpr Element Elements[] = {
      {0x01, TexelFormat::Unsigned, 8},  {0x02, TexelFormat::Unsigned, 16},
      {0x03, TexelFormat::Unsigned, 32}, {0x08, TexelFormat::Signed, 8},
      {0x09, TexelFormat::Signed, 16},   {0x0a, TexelFormat::Signed, 32},
      {0x10, TexelFormat::Float, 16},    {0x20, TexelFormat::Float, 32},
  };
  const auto Count = constantOf(Channels);
  if (!Count || *Count < 0 || *Count > 4)
    return std::nullopt;
  for (const Element &Known : Elements)
    if (constantOf(Format) == Known.Code) {
      TexelFormat Made{.Kind = Known.Kind, .Source = Channels.Source};
      std::fill_n(Made.Widths.begin(), *Count, Known.Bits);
      return Made;
    }
  return std::nullopt;
}

std::optional<TexelFormat> formatOfType(QualType Type, Layouts &Types) {
  const std::vector<Leaf> &Leaves = Types.of(Type).Leaves;
  if (Leaves.empty() || Leaves.size() > 4)
    return std::nullopt;
  const QualType Scalar = Leaves.front().Type;
  TexelFormat Format{.Kind = TexelFormat::Float};
  if (!Scalar->isFloatingType())
    Format.Kind = Scalar->isSignedIntegerType() ? TexelFormat::Signed
                                                : TexelFormat::Unsigned;
  for (const auto [Width, Component] : llvm::zip(Format.Widths, Leaves)) {
    if (!ASTContext::hasSameUnqualifiedType(Component.Type, Scalar))
      return std::nullopt;
    Width = 8 * Component.Size;
  }
  return Format;
}

QualType describedType(const Expr *Source) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Source);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const TemplateArgumentList *Arguments =
      nameOf(Callee) == "cudaCreateChannelDesc"
          ? Callee->getTemplateSpecializationArgs()
          : nullptr;
  return Arguments && Arguments->get(0).getKind() == TemplateArgument::Type
             ? Arguments->get(0).getAsType()
             : QualType();
}

} // namespace cudalint
