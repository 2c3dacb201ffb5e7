#include "ui/shell/commands/proposals.h"

#include "report/render.h"
#include "ui/support/text.h"
#include "ui/widgets/prompts.h"

namespace psokiln::ui::commands {

QString inBrief(const Report& report)
{
    constexpr int mostLines = 14;
    const QStringList lines = qs(renderText(report)).split('\n', Qt::SkipEmptyParts);
    return (lines.size() > mostLines ? lines.first(mostLines - 4) + QStringList("…") + lines.last(3) : lines)
        .join("\n\n");
}

void writeProposal(DocumentView& view, Tasks& tasks, const operations::Proposal& proposal, const Path& stem,
                   const OpenFiles& open)
{
    const Format& format = *proposal.format;
    const auto output = askWhereToSave(&view, tr("Write the result"), Path(stem) += format.extension, filterFor(format),
                                       qs(format.extension));
    if (!output)
        return;
    const auto write = [write = proposal.write, output, own = view.document().workingCopy().files()](Job& job) {
        job.files() = own;
        return write(*output, job);
    };
    tasks.run(&view, write, [&view, open, output](const Result<Report>& report) {
        if (view.document().check(report))
            open({*output});
    });
}

} // namespace psokiln::ui::commands
