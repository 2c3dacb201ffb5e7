#include "ui/pages/builds/shader_diff.h"

#include "analysis/shader_view.h"
#include "ui/support/text.h"

namespace psokiln::ui {

void ShaderDiff::compare(const BuildComparisonPtr& builds, const DiffGroup::Pair& pair)
{
    const Archive& earlier = builds->earlier->archive();
    const Archive& later = builds->later->archive();
    const std::vector<Stage> stages = pair.from == noPipeline || pair.to == noPipeline
                                          ? std::vector<Stage>()
                                          : stagesWithOtherCode(earlier, earlier[pair.from], later, later[pair.to]);
    m_comparing.abandon();
    setVisible(!stages.empty());
    if (stages.empty())
        return;
    setPlainText(tr("Comparing the code…"));
    const auto work = [builds, &earlier, &later, pair, stages](Job& job) {
        return diffStages(earlier, earlier[pair.from], later, later[pair.to], stages, job);
    };
    m_comparing.start(Calculation::slow, work, [this](const std::string& text) { setPlainText(qs(text)); });
}

} // namespace psokiln::ui
