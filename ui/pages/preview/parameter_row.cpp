#include "ui/pages/preview/parameter_row.h"

#include "base/wording.h"
#include "ui/document/previewer.h"
#include "ui/support/layouts.h"
#include "ui/support/theme.h"
#include "ui/widgets/number_slider.h"
#include "ui/widgets/prompts.h"

#include <QColorDialog>
#include <QComboBox>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QPointer>
#include <QToolButton>

#include <cmath>

namespace psokiln::ui {

namespace {

constexpr auto browseItem = "?";

QString titleOf(const MaterialSetting& setting)
{
    return setting.kind == ParameterKind::mesh           ? tr("Mesh")
           : setting.kind == ParameterKind::vertexShader ? tr("Vertex shader")
           : setting.kind == ParameterKind::sampler      ? tr("%1 sampler").arg(qs(setting.name))
                                                         : qs(setting.name);
}

/// Empty unless it is one file that suits the parameter.
std::string droppedFile(const QDropEvent& event, ParameterKind kind)
{
    const QList<QUrl> urls = event.mimeData()->urls();
    const std::string file = urls.size() == 1 ? urls[0].toLocalFile().toStdString() : "";
    return kindOfAsset(file) == kind ? file : "";
}

QColor colorOf(std::span<const double> numbers)
{
    const auto channel = [&](std::size_t i) {
        return i < numbers.size() ? float(std::clamp(numbers[i], 0.0, 1.0)) : 1.0F;
    };
    return QColor::fromRgbF(channel(0), channel(1), channel(2), channel(3));
}

} // namespace

ParameterRow::ParameterRow(Parameter parameter)
    : m_parameter(std::move(parameter)),
      m_name(plainLabel()),
      m_source(named(titleOf(m_parameter.guess) + tr(" source"), new QComboBox)),
      m_option(named(titleOf(m_parameter.guess) + tr(" option"), new QComboBox)),
      m_swatch(named(titleOf(m_parameter.guess) + tr(" colour"), new QToolButton)),
      m_reset(named(titleOf(m_parameter.guess) + tr(" reset"), new QToolButton)),
      m_numbers(widgetWith(row({})))
{
    const QString title = titleOf(m_parameter.guess);
    const int digit = fontMetrics().horizontalAdvance('0');
    setObjectName(title + tr(" slot"));
    setAcceptDrops(true);
    m_name->setText(
        breakable(m_parameter.guess.name.empty() ? title : qs(m_parameter.guess.name), fontMetrics(), 9 * digit));
    m_name->setToolTip(asToolTip((qs(m_parameter.typeName) + ' ' + title).trimmed()));
    m_source->setFixedWidth(18 * digit);
    m_swatch->setAutoRaise(true);
    m_swatch->setIconSize(QSize(2, 2) * fontMetrics().height() *
                          (m_parameter.guess.kind == ParameterKind::texture ? 1 : 0.6));
    m_reset->setIcon(icon("reset"));
    m_reset->setAutoRaise(true);
    m_reset->setToolTip(tr("Go back to the value that PSO Kiln guessed"));
    if (m_parameter.isMatrix) {
        m_option->addItem(tr("Not transposed"));
        m_option->addItem(tr("Transposed"), qs(transposedOption));
    } else if (m_parameter.guess.kind == ParameterKind::sampler) {
        m_option->addItem(tr("Linear filter"), qs(linearOption));
        m_option->addItem(tr("Point filter"), qs(pointOption));
    } else {
        m_option->addItem({}); // It says what the names of the slot and the file suggest.
        m_option->addItem(tr("Always sRGB"), qs(srgbOption));
        m_option->addItem(tr("Always linear"), qs(linearOption));
    }

    const bool isColor = m_parameter.isColor || m_parameter.guess.kind == ParameterKind::texture;
    for (int i = 0; i < m_parameter.components; ++i) {
        const QString letter = m_parameter.components > 1 ? QString(QChar((isColor ? "RGBA" : "XYZW")[i])) : QString();
        auto* slider = m_sliders.emplace_back(
            new NumberSlider((title + ' ' + letter).trimmed(),
                             m_parameter.isWhole ? NumberSlider::Numbers::whole : NumberSlider::Numbers::real));
        if (!letter.isEmpty()) {
            slider->hideSlider();
            m_numbers->layout()->addWidget(new QLabel(letter));
        }
        static_cast<QBoxLayout*>(m_numbers->layout())->addWidget(slider, 1);
        connect(slider, &NumberSlider::finished, this, &ParameterRow::finished);
        connect(slider, &NumberSlider::valueChanged, this, [this, i](double value) {
            std::vector<double> all = numbers();
            all[static_cast<std::size_t>(i)] = value;
            Q_EMIT changed({m_shown.kind, m_shown.name, {}, all});
        });
    }
    m_numbers->layout()->setSpacing(spacing::tight);
    auto* lines = column({row({{m_name, 1}, m_swatch, m_source, m_reset}), m_option, m_numbers});
    lines->setSpacing(0);
    setLayout(lines);

    connect(m_source, &QComboBox::activated, this, &ParameterRow::chooseSource);
    connect(m_swatch, &QToolButton::clicked, this, [this] { m_shown.source.empty() ? chooseColor() : browse(); });
    connect(m_reset, &QToolButton::clicked, this, &ParameterRow::resetWanted);
    connect(m_option, &QComboBox::activated, this, [this] {
        Q_EMIT changed(
            {m_shown.kind, m_shown.name, m_shown.source, {}, m_option->currentData().toString().toStdString()});
        Q_EMIT finished();
    });
}

std::vector<double> ParameterRow::numbers() const
{
    std::vector<double> all(m_sliders.size(), 1);
    for (std::size_t i = 0; i < all.size() && !m_shown.numbers.empty(); ++i)
        all[i] = m_shown.component(i);
    return all;
}

void ParameterRow::listSources()
{
    const ParameterKind kind = m_shown.kind;
    m_source->clear();
    if (m_shown.isFile())
        m_source->addItem(qs(fileName(toPath(m_shown.source))), qs(m_shown.source));
    if (!m_sliders.empty() || m_shown.source.empty())
        m_source->addItem(m_parameter.isColor || kind == ParameterKind::texture ? tr("A colour") : tr("Numbers"), "");
    for (const BuiltIn& each : builtInsFor(kind)) {
        if (each.isMatrix == m_parameter.isMatrix || each.name == m_shown.source)
            m_source->addItem(qs(each.label), qs(each.name));
    }
    if (kind == ParameterKind::mesh || kind == ParameterKind::texture)
        m_source->addItem(kind == ParameterKind::mesh ? tr("A mesh file…") : tr("An image file…"), browseItem);
    m_source->setCurrentIndex(m_source->findData(qs(m_shown.source)));
    m_source->setToolTip(asToolTip(m_shown.isFile() ? qs(m_shown.source) : m_source->currentText()));
}

void ParameterRow::showSetting(const MaterialSetting& setting, bool isChosen, std::span<const Swatch> swatches)
{
    const MaterialSetting before = std::exchange(m_shown, setting);
    if (before.source != m_shown.source || m_source->count() == 0)
        listSources();
    QFont weight = font();
    weight.setBold(isChosen);
    m_name->setFont(weight);
    m_reset->setEnabled(isChosen);
    const bool isSampler = m_shown.kind == ParameterKind::sampler;
    const bool isImage = m_shown.kind == ParameterKind::texture && (m_shown.isFile() || m_shown.source == fromMesh);
    if (isSampler && m_shown.option.empty())
        m_shown.option = m_parameter.guess.option;
    if (isImage)
        m_option->setItemText(0, m_parameter.takesAsColor(m_shown) ? tr("Colour (sRGB)") : tr("Data (linear)"));
    m_option->setVisible(isSampler || isImage || (m_parameter.isMatrix && isChosen && !m_shown.source.empty()));
    m_option->setCurrentIndex(std::max(m_option->findData(qs(m_shown.option)), 0));

    const std::vector<double> values = numbers();
    for (std::size_t i = 0; i < values.size(); ++i)
        m_sliders[i]->setValue(values[i]);
    m_numbers->setVisible(m_shown.source.empty() && !values.empty());
    m_swatch->setVisible(m_shown.kind == ParameterKind::texture ||
                         (m_shown.source.empty() && values.size() >= 3 && m_parameter.isColor));
    m_swatch->setToolTip(m_shown.source.empty() ? tr("Choose a colour") : tr("Choose an image"));
    QPixmap swatch(m_swatch->iconSize());
    swatch.fill(m_shown.source.empty() ? colorOf(std::span(values).first(std::min<std::size_t>(values.size(), 3)))
                                       : Qt::transparent);
    if (const Swatch* texture = findIn(swatches, m_shown.name, &Swatch::slot); texture && !m_shown.source.empty())
        swatch = QPixmap::fromImage(imageOf(texture->picture));
    m_swatch->setIcon(swatch);
}

void ParameterRow::takeSource(const std::string& source)
{
    Q_EMIT changed({m_shown.kind, m_shown.name, source, source.empty() ? numbers() : std::vector<double>(),
                    m_shown.kind == ParameterKind::sampler ? m_shown.option : ""});
    Q_EMIT finished();
}

void ParameterRow::chooseSource()
{
    const QString chosen = m_source->currentData().toString();
    m_source->setCurrentIndex(m_source->findData(qs(m_shown.source))); // The document says what it becomes.
    if (chosen == browseItem)
        browse();
    else if (chosen != qs(m_shown.source))
        takeSource(chosen.toStdString());
}

void ParameterRow::browse()
{
    const QPointer<ParameterRow> alive(this); // A new picture may bring other rows while the dialog is open.
    const auto file =
        askForFile(window(), titleOf(m_shown), m_shown.isFile() ? toPath(m_shown.source).parent_path() : Path(),
                   (m_shown.kind == ParameterKind::mesh ? tr("Meshes (*%1)") : tr("Images (*%1)"))
                       .arg(qs(joined(extensionsFor(m_shown.kind), " *"))));
    if (file && alive)
        takeSource(toUtf8(*file));
}

void ParameterRow::chooseColor()
{
    auto* dialog = new QColorDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setOption(QColorDialog::ShowAlphaChannel, m_sliders.size() == 4);
    dialog->setCurrentColor(colorOf(numbers()));
    connect(dialog, &QColorDialog::currentColorChanged, this, [this](const QColor& color) {
        const auto rounded = [](float channel) { return std::round(1000.0 * channel) / 1000; };
        std::vector all{rounded(color.redF()), rounded(color.greenF()), rounded(color.blueF()),
                        rounded(color.alphaF())};
        all.resize(m_sliders.size());
        Q_EMIT changed({m_shown.kind, m_shown.name, {}, all});
    });
    connect(dialog, &QDialog::finished, this, [this, before = m_shown, wasChosen = m_reset->isEnabled()](int result) {
        if (result == QDialog::Rejected && wasChosen)
            Q_EMIT changed(before);
        else if (result == QDialog::Rejected)
            Q_EMIT resetWanted();
        Q_EMIT finished();
    });
    dialog->open();
}

void ParameterRow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(!droppedFile(*event, m_shown.kind).empty());
}

void ParameterRow::dropEvent(QDropEvent* event)
{
    if (const std::string file = droppedFile(*event, m_shown.kind); !file.empty())
        takeSource(file);
}

} // namespace psokiln::ui
