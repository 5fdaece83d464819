// A target checks what must hold of one parser for any input. Replay.cpp feeds
// it seeded mutations of Inputs/NAME, and Guided.cpp hands it to libFuzzer.

#ifndef CUDALINT_TEST_FUZZ_TARGET_H
#define CUDALINT_TEST_FUZZ_TARGET_H

#include <string>
#include <string_view>

namespace cudalint::fuzz {

/// Returns whether the parser accepted the input and had something to do.
using Target = bool (*)(const std::string &Input);

/// Exits with a message if there is none.
Target targetNamed(std::string_view Name);

/// Aborts with a message unless the property holds.
void require(bool Holds, const char *Property);

/// A folder that lasts as long as the process.
const std::string &scratchFolder();
void writeScratch(const std::string &Name, std::string_view Bytes);

bool checkBaseline(const std::string &Input);
bool checkBundle(const std::string &Input);
bool checkCapture(const std::string &Input);
bool checkChevrons(const std::string &Input);
bool checkCommand(const std::string &Input);
bool checkDiff(const std::string &Input);
bool checkIgnore(const std::string &Input);

} // namespace cudalint::fuzz

#endif
