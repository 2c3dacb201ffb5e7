#include "shader/compile/open_gl.h"

#include "shader/compile/source_scan.h"

#include <QRegularExpression>

namespace psokiln::open_gl {
namespace {

using namespace Qt::StringLiterals;

/// Ends what is put before the author's first line.
const QString firstLine = u"\n#line 1\n"_s;

/// It matches nothing in a directive, where it could change the name of a file.
QRegularExpression inCode(const QString& pattern)
{
    return QRegularExpression(u"(?m)^#.*(*SKIP)(*FAIL)|"_s + pattern);
}

QRegularExpression wholeWord(const QString& pattern)
{
    return inCode(uR"(\b(?:%1)\b)"_s.arg(pattern));
}

QString codeIn(const std::string& source)
{
    return QString::fromStdString(SourceScan::of(source)->code);
}

/// 110 where it has none, as in OpenGL.
int versionOf(const QString& code)
{
    const auto directive = QRegularExpression(uR"(^# ?version (\d+))"_s).match(code);
    return directive.hasMatch() ? directive.captured(1).toInt() : 110;
}

bool isShadertoy(const std::string& source)
{
    return codeIn(source).contains(QRegularExpression(uR"(\bmainImage\s?\()"_s));
}

bool declaresUniform(const QString& code, const QString& name)
{
    return code.contains(QRegularExpression(uR"(\buniform\b[^;{]*\b%1\b)"_s.arg(name)));
}

/// Gives the declarations of the inputs, save those that the author has declared.
QString supplyShadertoy(QString& code, Channels cubeMaps)
{
    code.replace(wholeWord(u"iGlobalTime"_s), u"iTime"_s);
    // The block always has every member, so that its layout is the same for all shaders.
    const auto member = [&](const QString& name) { return declaresUniform(code, name) ? name + u'_' : name; };
    QString declarations =
        u"uniform %1 { vec3 %2; float %3; vec4 %4; vec4 %5; float %6; float %7; int %8; float %9; "_s.arg(
            QLatin1String(shadertoyBlock), member(u"iResolution"_s), member(u"iTime"_s), member(u"iMouse"_s),
            member(u"iDate"_s), member(u"iTimeDelta"_s), member(u"iFrameRate"_s), member(u"iFrame"_s),
            member(u"iSampleRate"_s)) +
        u"float %1[4]; };"_s.arg(member(u"iChannelTime"_s));

    QStringList sizes;
    for (int i = 0; i < 4; ++i) {
        const QString name = u"iChannel%1"_s.arg(i);
        const bool isUsed = code.contains(wholeWord(name));
        if (isUsed && !declaresUniform(code, name))
            declarations += u"uniform %1 %2;"_s.arg(cubeMaps >> i & 1 ? "samplerCube"_L1 : "sampler2D"_L1, name);
        sizes += isUsed ? u"vec3(textureSize(%1, 0).xy, 1)"_s.arg(name) : u"vec3(1)"_s;
    }
    if (!declaresUniform(code, u"iChannelResolution"_s))
        code.replace(wholeWord(u"iChannelResolution"_s), u"vec3[4](%1)"_s.arg(sizes.join(u',')));

    // Shadertoy counts rows from the bottom, and Vulkan from the top.
    code.replace(wholeWord(u"gl_FragCoord"_s),
                 u"vec4(gl_FragCoord.x, %1.y - gl_FragCoord.y, gl_FragCoord.zw)"_s.arg(member(u"iResolution"_s)));
    code.replace(wholeWord(u"dFdy"_s), u" -dFdy"_s);
    return declarations;
}

/// Gives the declaration of the output, if it needs one.
QString replaceOldWords(QString& code, Stage stage)
{
    // OpenGL allows these as names of variables. Before a name or a bracket, they are types or functions.
    code.replace(inCode(uR"(\b(sampler|texture(?:[123]D|Cube)?)\b(?!\s*[(\w]))"_s), uR"(\1_)"_s);
    code.replace(QRegularExpression(uR"(\btexture(?:[123]D|Cube)(Proj)?(Lod|Grad)?(?:EXT|ARB)?(?=\s*\())"_s),
                 uR"(texture\1\2)"_s);
    code.replace(wholeWord(u"attribute"_s), u"in"_s);
    code.replace(wholeWord(u"varying"_s), stage == Stage::ps ? u"in"_s : u"out"_s);
    const QRegularExpression color(uR"(\bgl_Frag(Color\b|Data\s*\[\s*0\s*\]))"_s);
    if (!code.contains(color))
        return {};
    code.replace(color, u"fragColor_"_s);
    return u"out vec4 fragColor_;"_s;
}

/// Vulkan has no samplers in structs, so `material.diffuse` becomes the uniform `material_diffuse`.
void liftSamplersOutOfStructs(QString& code)
{
    const QRegularExpression structure(uR"(\bstruct\s+(\w+)\s*\{([^{}]*\b[iu]?sampler[123C][^{}]*)\})"_s);
    const QRegularExpression sampler(uR"((?:\b\w+p[ \t]+)?\b([iu]?sampler[123C]\w*)[ \t]+(\w+)[ \t]*;)"_s);
    for (const QRegularExpressionMatch& type : structure.globalMatch(QString(code))) {
        const QRegularExpression instance(uR"(\buniform\s+%1\s+(\w+)\s*;)"_s.arg(type.captured(1)));
        for (const QRegularExpressionMatch& uniform : instance.globalMatch(QString(code))) {
            QString lifted;
            for (const QRegularExpressionMatch& member : sampler.globalMatch(type.captured(2))) {
                const QString name = uniform.captured(1) + u'_' + member.captured(2);
                code.replace(wholeWord(uniform.captured(1) + uR"([ \t]*\.[ \t]*)"_s + member.captured(2)), name);
                lifted += u"uniform %1 %2;"_s.arg(member.captured(1), name);
            }
            code.replace(uniform.captured(), uniform.captured() + lifted);
        }
        const QString rest = type.captured(2).remove(sampler);
        code.replace(type.captured(),
                     type.captured().replace(type.captured(2), rest.contains(u';') ? rest : rest + "float unused;"_L1));
    }
}

} // namespace

std::optional<Path> commonTabOf(const Path& file, SourceFiles& files)
{
    const QString tab = pathText(file.stem());
    if (!tab.contains(QRegularExpression(u"(?i)^(image|buf(fer)?[ _-]?[a-d])$"_s)))
        return std::nullopt;
    const Path common = file.parent_path() / ((tab[0].isUpper() ? "Common" : "common") + toUtf8(file.extension()));
    return files.read(common).value_or(nullptr) ? std::optional(common) : std::nullopt;
}

std::string withVulkanVersion(const Path& file, const std::string& source, SourceFiles& files)
{
    const QString code = codeIn(source);
    const int version = versionOf(code);
    const QString header = version > 330 ? u"#version %1"_s.arg(version)
                           : version == 310 || version == 320
                               ? u"#version %1 es"_s.arg(version)
                               : u"#version 330\n#extension GL_ARB_shading_language_420pack : enable\n"
                                 "#extension GL_ARB_shading_language_packing : enable"_s;
    // What the other extensions gave to WebGL is a part of every newer version.
    const QRegularExpression replaced(
        uR"(^[ \t]*#[ \t]*(version[ \t]+\d+[ \t]*\w*|extension[ \t]+GL_(OES_standard_derivatives|EXT_shader_texture_lod).*))"_s,
        QRegularExpression::MultilineOption);
    QString text = header + firstLine;
    const bool includesNothing = SourceScan::of(source)->includes.empty();
    if (const auto common = isShadertoy(source) && includesNothing ? commonTabOf(file, files) : std::nullopt)
        text += u"#include \"%1\""_s.arg(pathText(common->filename())) + firstLine;
    text += QString::fromStdString(source).remove(replaced);
    if (isShadertoy(source) && !code.contains(QRegularExpression(uR"(\bvoid\smain\s?\()"_s)))
        text += "\nvoid main() { mainImage(gl_FragColor, gl_FragCoord.xy); gl_FragColor.a = 1.0; }\n"_L1;
    return text.toStdString();
}

std::string translated(const std::string& preprocessed, const std::string& source, Stage stage, Channels cubeMaps)
{
    QString code = QString::fromStdString(preprocessed);
    QString declarations = replaceOldWords(code, stage);
    liftSamplersOutOfStructs(code);
    if (isShadertoy(source))
        declarations += supplyShadertoy(code, cubeMaps);
    return code.insert(code.indexOf(firstLine) + 1, declarations + u'\n').toStdString();
}

bool hasUnboundUniforms(const std::string& code)
{
    const QRegularExpression uniform(uR"((\blayout\s*\([^;{]*)?\buniform\b)"_s);
    for (const QRegularExpressionMatch& match : uniform.globalMatch(QString::fromStdString(code))) {
        if (!match.captured().contains(wholeWord(u"binding|push_constant"_s)))
            return true;
    }
    return false;
}

bool hasLocatedInputs(const std::string& code)
{
    return QString::fromStdString(code).contains(QRegularExpression(uR"(\blocation\s*=[^;{]*\bin\b)"_s));
}

} // namespace psokiln::open_gl
