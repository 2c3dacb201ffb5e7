#pragma once

#include "model/archive.h"
#include "report/table.h"

namespace psokiln {

/// Where each is in `files`, and what was expected there.
Table findingsTable(std::vector<Finding> findings, std::span<const SourceFile> files = {});
/// For findings that each have a rule: the field that breaks it, and the fix.
Table brokenRulesTable(std::vector<Finding> findings);

/// "Added 2 pipelines: a and b." Empty if there are no names.
std::string namesSentence(std::string_view start, std::span<const std::string> names);

} // namespace psokiln
