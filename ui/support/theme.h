#pragma once

#include "model/archive.h"

#include <QIcon>
#include <QPalette>

namespace psokiln::ui {

enum class Theme : std::uint8_t { light, dark };

void applyTheme(Theme theme);

QIcon icon(const char* name);
QIcon iconOf(Status status);
QIcon iconOf(Severity severity);

/// "Good", "No CRC", "Incomplete", "Damaged".
QString wordFor(Status status);
QString wordFor(Severity severity);

/// Colours that read on both palettes.
namespace colors {
inline constexpr QColor accent{0x4c, 0x8b, 0xd9};
inline constexpr QColor warm{0xe8, 0x8a, 0x3b};
inline constexpr QColor good{0x2e, 0x9e, 0x5b};
inline constexpr QColor bad{0xd9, 0x45, 0x3b};
inline constexpr QColor neutral{0x9a, 0xa1, 0xab};
} // namespace colors

QColor mixed(const QColor& from, const QColor& to, double share);
QColor dimText(const QPalette& palette);

/// How often a component is used, in steps that charts and legends share.
struct ReuseStep {
    std::size_t most;
    const char* label;
    QColor color;
};

std::span<const ReuseStep> reuseSteps();
std::size_t reuseStepOf(std::size_t users);

} // namespace psokiln::ui
