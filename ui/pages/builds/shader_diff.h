#pragma once

#include "ui/pages/builds/build_comparison.h"
#include "ui/pages/shader/code_view.h"
#include "ui/support/calculation.h"

namespace psokiln::ui {

/// What changed in the code of a pipeline's shaders between two builds.
class ShaderDiff : public CodeView {
public:
    ShaderDiff() : CodeView(Content::listing) {}

    /// It hides itself if the two have the same shaders, or the files hold no code.
    void compare(const BuildComparisonPtr& builds, const DiffGroup::Pair& pair);

private:
    Calculation m_comparing{this};
};

} // namespace psokiln::ui
