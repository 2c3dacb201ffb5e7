#pragma once

#include "ui/shell/document_view.h"

/// What the Variant and Edit menus do to the selection. Each is one undo step.
namespace psokiln::ui::commands {

/// For each preset, a variant of each selected pipeline. Without any, one that starts equal to its base.
void newVariants(DocumentView& view, std::span<const Preset> presets);
void chooseVariants(DocumentView& view);
void rename(DocumentView& view);
void editNote(DocumentView& view);

/// Why none of the selection can have a variant, or can take a preset. Empty if any can.
QString whyNoVariants(Document& document);
QString whyNotPreset(Document& document, const Preset& preset);

void duplicate(DocumentView& view);
void remove(DocumentView& view);
void rebase(DocumentView& view);
void applyPreset(DocumentView& view, const Preset& preset);
void savePreset(DocumentView& view);
void copyState(DocumentView& view, Slot slot);
/// The clipboard holds an engine's log, or state for the selection.
void paste(DocumentView& view);
void addMatrix(DocumentView& view);
void removeMatrix(DocumentView& view, const MatrixEntry& matrix);
void fold(DocumentView& view);

} // namespace psokiln::ui::commands
