#pragma once

#include "device/view.h"
#include "recipe/material.h"

#include <optional>
#include <string>
#include <vector>

namespace psokiln::cli {

enum ExitCode : int { fine = 0, foundSomething = 1, couldNot = 2 }; // NOLINT(performance-enum-size): main returns it

/// Everything that any command takes.
struct Arguments {
    std::vector<std::string> files;
    std::vector<std::string> names;
    std::string name;
    std::string base;
    std::optional<std::string> where;
    std::vector<std::string> settings;
    std::vector<std::string> presets;
    std::string output;
    std::string folder;
    std::string source; ///< The other file: a good copy, a recipe, another build.
    std::string report;
    std::optional<std::string> target;
    std::optional<std::string> engineSettings;
    std::string preference;
    std::string gpu;
    std::string stage;
    std::string form;
    std::string depfile;
    std::string log;
    std::vector<std::string> keys; ///< Files of shader names, which join `files`.
    std::string sort;
    std::vector<std::string> columns;
    std::vector<std::string> together;
    std::size_t count = 5;
    View view;
    std::vector<std::pair<ParameterKind, std::string>> material; ///< NAME=VALUE, or a value that needs no name.
    bool csv = false;
    bool json = false;
    bool exact = false;
    bool compress = false;
    bool noCompress = false;
    bool skipDamaged = false;
    bool fold = false;
    bool strip = false;
    bool split = true;
    bool driverCache = false;
    bool noDriverCache = false;
    bool replays = false;
    bool dropStale = false;
    bool dryRun = false;
    bool noBackup = false;
};

ExitCode info(const Arguments& arguments);
ExitCode list(const Arguments& arguments);
ExitCode show(const Arguments& arguments);
ExitCode verify(const Arguments& arguments);
ExitCode diff(const Arguments& arguments);
ExitCode derive(const Arguments& arguments);
ExitCode bake(const Arguments& arguments);
ExitCode shader(const Arguments& arguments);
ExitCode causes(const Arguments& arguments);
ExitCode nearest(const Arguments& arguments);
ExitCode misses(const Arguments& arguments);
ExitCode merge(const Arguments& arguments);
ExitCode prune(const Arguments& arguments);
ExitCode lint(const Arguments& arguments);
ExitCode preview(const Arguments& arguments);
ExitCode repair(const Arguments& arguments);
ExitCode extract(const Arguments& arguments);
ExitCode explain(const Arguments& arguments);
ExitCode replay(const Arguments& arguments);

} // namespace psokiln::cli
