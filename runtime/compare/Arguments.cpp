#include "runtime/base/Text.h"
#include "runtime/compare/Pair.h"

namespace cudalint::verify {
namespace {

constexpr Number MostElements = 0x1p36L;

Number parseNumber(const std::string &Text) {
  char *End = nullptr;
  Number Value = std::strtold(Text.c_str(), &End);
  if (Text.empty() || *End || std::isnan(Value))
    throw Error("'{}' is not a number", Text);
  return Value;
}

Number parseInteger(const std::string &Text, Number Least, Number Most) {
  Number Value = parseNumber(Text);
  if (Value != std::trunc(Value) || Value < Least || Value > Most)
    throw Error("'{}' is not an integer from {:.0f} to {:.0f}", Text, Least,
                Most);
  return Value;
}

Number parseValue(const std::string &Text, Scalar Type) {
  if (isReal(Type))
    return parseNumber(Text);
  if (!isInteger(Type))
    return parseInteger(Text, 0, Type == Scalar::Bool ? 1 : 0);
  Number Span = std::pow(2.0L, 8 * sizeOf(Type));
  Number Least = isSigned(Type) ? -Span / 2 : 0;
  return parseInteger(Text, Least, Least + Span - 1);
}

Field constantOf(Kernel &K, const std::string &Text, Scalar Type) {
  return {"", 0, Type,
          K.addConstant(parseValue(Text, Type),
                        isReal(Type) ? Op::Real : Op::Const)};
}

/// `Rest` is what follows the opening bracket: COUNT] and a content.
void addBuffer(Kernel &K, Plan &P, const std::string &Name, Scalar Type,
               const std::string &Rest) {
  size_t Close = Rest.find(']');
  if (Close == Rest.npos)
    throw Error("the ']' is missing");
  Buffer B{Name, Record::of(Type), std::nullopt, ""};
  BufferPlan Use;
  Use.Span = Use.Bytes =
      uint64_t(parseInteger(Rest.substr(0, Close), 1, MostElements)) *
      sizeOf(Type);

  constexpr std::string_view Index = ":index=";
  std::string Content = Rest.substr(Close + 1);
  if (Content.starts_with('=')) {
    B.Element.Fields = {constantOf(K, Content.substr(1), Type)};
  } else if (Content.starts_with(Index) && isInteger(Type)) {
    Use.Content = Indices::Shuffled;
    Use.IndexLimit = int64_t(
        parseInteger(Content.substr(Index.size()), 1,
                     std::min(MostElements, Number(largestOf(Type)) + 1)));
  } else if (!Content.empty() && Content != ":out") {
    throw Error("expected ':out', '=VALUE' or, for integers, ':index=LIMIT' "
                "after the ']'");
  }
  Use.Written = Content == ":out";
  Use.Read = !Use.Written;
  (Use.Read ? Use.ReadBytes : Use.WrittenBytes) = double(Use.Bytes);

  Record Pointer = Record::of(Scalar::Pointer);
  Pointer.Fields[0].Target = K.Buffers.size();
  K.Parameters.push_back({Name, Pointer});
  K.Buffers.push_back(B);
  P.Buffers.push_back(Use);
}

void addArgument(Kernel &K, Plan &P, const std::string &Text) {
  size_t Colon = Text.find(':'), End = Text.find_first_of("=[");
  if (Colon == 0 || Colon > End || End == Text.npos)
    throw Error("expected NAME:TYPE=VALUE or NAME:TYPE[COUNT]");
  std::string Name = Text.substr(0, Colon);
  std::string TypeName = Text.substr(Colon + 1, End - Colon - 1);
  std::optional<Scalar> Type = scalarNamed(TypeName);
  if (!Type)
    throw Error("'{}' is not a type such as i32, u8 or f32", TypeName);
  if (Text[End] == '[')
    addBuffer(K, P, Name, *Type, Text.substr(End + 1));
  else
    K.Parameters.push_back(
        {Name, {sizeOf(*Type), {constantOf(K, Text.substr(End + 1), *Type)}}});
}

} // namespace

Dim3 parseExtent(const std::string &Text) {
  if (Text.empty() || Text.ends_with(',') || std::ranges::count(Text, ',') > 2)
    throw Error("'{}': expected X, X,Y or X,Y,Z", Text);
  Dim3 Extent{1, 1, 1};
  std::istringstream In(Text);
  size_t Axis = 0;
  for (std::string Part; std::getline(In, Part, ',');)
    Extent[Axis++] = unsigned(parseInteger(Part, 1, INT32_MAX));
  return Extent;
}

std::vector<Scenario> describeInputs(Kernel &K, const LaunchOptions &Launch,
                                     const std::vector<std::string> &Arguments,
                                     uint64_t Seed) {
  if (Launch.Grid.empty() || Launch.Block.empty() || Arguments.empty())
    throw Error("give the inputs: --capture=DIR, or --grid, --block and an "
                "--arg for each parameter");
  Plan P;
  P.Launch = {parseExtent(Launch.Grid), parseExtent(Launch.Block),
              Launch.SharedBytes.value_or(0)};
  for (const std::string &Argument : Arguments)
    try {
      addArgument(K, P, Argument);
    } catch (const Error &Failure) {
      throw Error("--arg {}: {}", Argument, Failure.what());
    }
  if (K.Buffers.empty())
    throw Error("no --arg is a buffer, so there is nothing to compare");
  K.Unsupported.reset();
  return {{"given", P, 16 * Seed, false},
          {"given", P, 16 * Seed + 1, true},
          {"given", P, 16 * Seed + 2, false}};
}

} // namespace cudalint::verify
