#ifndef CUDALINT_RUNTIME_REPORT_REPORT_H
#define CUDALINT_RUNTIME_REPORT_REPORT_H

#include "runtime/gpu/Device.h"
#include "runtime/inputs/Variations.h"
#include "runtime/trial/Outcome.h"

namespace cudalint::verify {

struct Entry {
  const Kernel *K = nullptr;
  const Candidate *C = nullptr;
  std::vector<Scenario> Scenarios;
  Outcome Result;
  /// The time taken, compilation aside.
  double Elapsed = 0;
  std::vector<Variation> Variations = {};
};

/// Points into the bundle that it is about.
struct Report {
  const Bundle *Of = nullptr;
  /// Absent in a dry run.
  std::optional<Device> Gpu;
  std::vector<Entry> Entries;

  /// 1 if a rewrite was rejected, else 2 if one was not verified, else 0.
  int exitStatus() const;
};

/// The words that both forms of the report use.
const char *nameOf(Verdict V);
const char *nameOf(Speed S);

std::string renderTable(const Report &R);
/// docs/verify.md describes the members.
std::string renderJson(const Report &R);

/// Carries an outcome from one process to another.
std::string encodeOutcome(const Outcome &O);
Outcome decodeOutcome(const std::string &Text);

} // namespace cudalint::verify

#endif
