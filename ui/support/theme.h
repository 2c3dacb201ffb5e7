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

/// Each means one thing on every page, and reads on both palettes. Words or a shape always say the same.
namespace colors {
inline constexpr QColor selected{0x2f, 0x6f, 0xc0};
inline constexpr QColor amount{0x2a, 0xa1, 0x98};  ///< How many, or how much.
inline constexpr QColor changed{0xe8, 0x8a, 0x3b}; ///< Differs from a base, or from an earlier build.
inline constexpr QColor good{0x2e, 0x9e, 0x5b};
inline constexpr QColor warning{0xd9, 0xb0, 0x26};
inline constexpr QColor bad{0xd9, 0x45, 0x3b};
inline constexpr QColor neutral{0x9a, 0xa1, 0xab};
} // namespace colors

/// The only gaps that layouts use, in pixels.
namespace spacing {
inline constexpr int tight = 4; ///< Inside a dock or a tab.
inline constexpr int usual = 6; ///< Between neighbours.
inline constexpr int page = 8;  ///< Around a page or a dialog.
} // namespace spacing

/// The only sizes of text. Body text is bold only where it shows a value that has changed.
enum class TextStyle : std::uint8_t { caption, body, heading, title };
QFont fontOf(TextStyle style);

QColor mixed(const QColor& from, const QColor& to, double share);
QColor dimText(const QPalette& palette);
/// A faint wash of a colour, for behind text.
QColor tinted(const QPalette& palette, const QColor& color);

/// How often a component is used, in steps that charts and legends share.
struct ReuseStep {
    std::size_t most;
    const char* label;
    double strength; ///< Of colors::amount.

    QColor color(const QPalette& palette) const;
};

std::span<const ReuseStep> reuseSteps();
std::size_t reuseStepOf(std::size_t users);

} // namespace psokiln::ui
