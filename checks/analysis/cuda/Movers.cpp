#include "checks/analysis/cuda/Movers.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudalint {

std::optional<RunMove> runMoveOf(const FunctionDecl *Function) {
  StringRef Name = nameOf(Function);
  Name.consume_front("__builtin_");
  if (!Name.contains("mem") || !isLibrary(Function) ||
      Function->getNumParams() < 3)
    return std::nullopt;
  if (Name == "memcpy")
    return RunMove{.From = 1};
  if (Name == "memset")
    return RunMove{};
  if (Name != "memcpy_async" && Name != "__pipeline_memcpy_async")
    return std::nullopt;
  if (Function->getParamDecl(0)->getType()->isPointerType())
    return RunMove{.Moves = Mover::Wide, .From = 1};
  // A group shares the run among its threads.
  return RunMove{.Moves = Mover::Striped, .To = 1, .From = 2, .Bytes = 3};
}

/// The name of the enumerator among a class's template arguments.
static StringRef algorithmOf(ArrayRef<TemplateArgument> Arguments) {
  for (const TemplateArgument &Argument : Arguments)
    if (Argument.getKind() == TemplateArgument::Integral)
      if (const EnumDecl *Enum = Argument.getIntegralType()->getAsEnumDecl())
        for (const EnumConstantDecl *Value : Enum->enumerators())
          if (llvm::APSInt::isSameValue(Value->getInitVal(),
                                        Argument.getAsIntegral()))
            return Value->getName();
  return "";
}

std::optional<TileMove> tileMoveOf(const FunctionDecl *Function) {
  StringRef Name = nameOf(Function);
  TileMove Made{.Stores = Name.consume_front("Store")};
  if ((!Made.Stores && !Name.consume_front("Load")) ||
      namespaceOf(Function) != "cub")
    return std::nullopt;
  if (Name.consume_front("Direct")) {
    Made.Pointer = 1;
    Made.Moves = Name.ends_with("Vectorized") ? Mover::Wide
                 : Name.ends_with("Striped")  ? Mover::Striped
                                              : Mover::Blocked;
    return Made;
  }
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(Function->getDeclContext());
  if (!Name.empty() || !Class)
    return std::nullopt;
  const ArrayRef Arguments = Class->getTemplateArgs().asArray();
  const StringRef Algorithm = algorithmOf(Arguments);
  if (Algorithm.empty() || Arguments.size() < 4)
    return std::nullopt;
  if (Class->getName().starts_with("Warp"))
    Made.Threads = Arguments[3].getAsIntegral().getExtValue();
  Made.Moves = Algorithm.ends_with("VECTORIZE") ? Mover::Wide
               : Algorithm.ends_with("DIRECT")  ? Mover::Blocked
                                                : Mover::Striped;
  return Made;
}

} // namespace cudalint
