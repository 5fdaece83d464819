#include "runtime/report/Report.h"
#include <nlohmann/json.hpp>

namespace cudalint::verify {
namespace {

using Json = nlohmann::ordered_json;

constexpr int ResultVersion = 1;

/// The enumerator with a name, which must have come from nameOf.
template <typename Enum> Enum named(const Json &Name) {
  int Value = 0;
  while (Name != nameOf(Enum(Value)))
    ++Value;
  return Enum(Value);
}

/// Compilers and file names need not speak UTF-8.
std::string dump(const Json &Value, int Indent) {
  return Value.dump(Indent, ' ', false, Json::error_handler_t::replace);
}

Json toJson(const Timing &T) {
  const TimeComparison &C = T.Times;
  Json J{{"change", nameOf(C.Change)},
         {"originalMicroseconds", C.Original},
         {"rewrittenMicroseconds", C.Rewritten},
         {"ratio", C.Ratio},
         {"interval", {C.Low, C.High}},
         {"confidence", PairedTimes::Confidence},
         {"pairs", C.Pairs},
         {"originalBytes", uint64_t(T.OriginalBytes)},
         {"rewrittenBytes", uint64_t(T.RewrittenBytes)}};
  if (T.Conversion)
    J["conversionMicroseconds"] = *T.Conversion;
  return J;
}

Timing timingFrom(const Json &J) {
  Timing T{{J["originalMicroseconds"], J["rewrittenMicroseconds"], J["ratio"],
            J["interval"][0], J["interval"][1], J["pairs"],
            named<Speed>(J["change"])},
           J["originalBytes"],
           J["rewrittenBytes"],
           {}};
  if (J.contains("conversionMicroseconds"))
    T.Conversion = J["conversionMicroseconds"].get<double>();
  return T;
}

Json toJson(const Outcome &O) {
  Json J{{"verdict", nameOf(O.Result)}, {"passed", O.passed()}};
  if (!O.Reason.empty())
    J["reason"] = O.Reason;
  if (O.Result == Verdict::WithinTolerance) {
    J["tolerance"] = O.Tolerance;
    J["largestError"] = O.LargestError;
  }
  if (const auto &M = O.Where)
    J["mismatch"] = {{"scenario", M->Scenario}, {"buffer", M->Buffer},
                     {"index", M->Index},       {"field", M->Field},
                     {"original", M->Expected}, {"rewritten", M->Actual},
                     {"count", M->Count}};
  if (O.Time)
    J["timing"] = toJson(*O.Time);
  return J;
}

Json toJson(const Kernel &K, const Scenario &S) {
  const Plan &P = S.Inputs;
  Json Variables = Json::array(), Buffers = Json::array();
  for (size_t I = 0; I < K.Variables.size(); ++I) {
    Number Value = P.Env.Variables[I];
    Variables.push_back(
        {{"name", K.Variables[I].Name},
         {"value",
          K.Variables[I].Real ? Json(double(Value)) : Json(int64_t(Value))}});
  }
  for (size_t I = 0; I < K.Buffers.size(); ++I)
    Buffers.push_back({{"name", K.Buffers[I].Name},
                       {"bytes", P.Buffers[I].Front + P.Buffers[I].Bytes}});
  return {{"name", S.Name},
          {"variables", Variables},
          {"grid", P.Launch.Grid},
          {"block", P.Launch.Block},
          {"sharedBytes", P.Launch.SharedBytes},
          {"buffers", Buffers}};
}

Json toJson(const Entry &E) {
  Json J{{"id", E.C->Id},       {"rewrite", E.C->Rewrite}, {"safe", E.C->Safe},
         {"kernel", E.K->Name}, {"file", E.K->File},       {"line", E.K->Line}};
  J["assumptions"] = Json::array();
  for (const Assumption &A : E.C->Assumptions)
    J["assumptions"].push_back({{"kind", A.Kind}, {"text", A.Text}});
  J.update(toJson(E.Result));
  J["seconds"] = E.Elapsed;
  J["scenarios"] = Json::array();
  for (const Scenario &S : E.Scenarios)
    J["scenarios"].push_back(toJson(S.kernelOr(*E.K), S));
  J["variations"] = Json::array();
  for (const Variation &V : E.Variations)
    J["variations"].push_back(
        V.Skipped.empty()
            ? toJson(V.Launch.kernelOr(*E.K), V.Launch)
            : Json{{"name", V.Launch.Name}, {"skipped", V.Skipped}});
  return J;
}

} // namespace

std::string renderJson(const Report &R) {
  Json J{{"format", "cuda-access-result"}, {"version", ResultVersion}};
  if (R.Gpu)
    J["device"] = {{"name", R.Gpu->Name},
                   {"architecture", R.Gpu->Architecture},
                   {"cacheBytes", R.Gpu->CacheBytes},
                   {"copyBytesPerSecond", uint64_t(R.Gpu->CopyRate)}};
  J["sources"] = Json::array();
  for (const auto &[Path, Hash] : R.Of->Hashes)
    J["sources"].push_back({{"path", Path}, {"sha256", Hash}});
  J["results"] = Json::array();
  for (const Entry &E : R.Entries)
    J["results"].push_back(toJson(E));
  return dump(J, 2) + "\n";
}

std::string encodeOutcome(const Outcome &O) {
  Json J = toJson(O);
  J["skipped"] = O.Skipped;
  return dump(J, -1);
}

Outcome decodeOutcome(const std::string &Text) {
  const Json J = Json::parse(Text);
  Outcome O = Outcome::of(named<Verdict>(J["verdict"]), J.value("reason", ""));
  J["skipped"].get_to(O.Skipped);
  O.Tolerance = J.value("tolerance", 0.0);
  O.LargestError = J.value("largestError", 0.0);
  if (J.contains("mismatch")) {
    const Json &M = J["mismatch"];
    O.Where = Mismatch{M["scenario"], M["buffer"],    M["index"], M["field"],
                       M["original"], M["rewritten"], M["count"]};
  }
  if (J.contains("timing"))
    O.Time = timingFrom(J["timing"]);
  return O;
}

} // namespace cudalint::verify
