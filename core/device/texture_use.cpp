#include "device/texture_use.h"

#include "base/lists.h"
#include "device/name_words.h"

#include <QRegularExpression>

namespace psokiln {
namespace {

struct UseRule {
    TextureUse use;
    const char* inSlot;
    const char* endOfFile;
    const char* neutral;
};

/// The first rule that fits wins.
constexpr UseRule useRules[] = {
    {TextureUse::normal, R"(norm|bump|\bnrm)", R"(\b(normals?|norm?|nrm|n|ddn)$)", "flat_normal"},
    {TextureUse::packed, R"(\b(orm|arm)\b|metal.*rough|rough.*metal)", R"(\b(orm|rma|mra|mrao|metal\w* ?roughness)$)",
     "1 0.5 0"},
    {TextureUse::mask, "mask", R"(\b(masks?|opacity)$)", "white"},
    {TextureUse::emission, "emissi", R"(\bemissi\w+$)", "black"},
    {TextureUse::height, "height|displace", R"(\b(height(map)?|disp(lacement)?|bump)$)", "black"},
    {TextureUse::metal, "metal", R"(\b(metallic|metalness)$)", "black"},
    {TextureUse::occlusion, R"(occlusion|\bao\b)", R"(\b(occlusion|ao)$)", "white"},
    {TextureUse::mask, "shadow|depth|opacity|light ?map|gloss|smooth|flow", R"(\b(gloss(iness)?|smoothness|flow)$)",
     "white"},
    {TextureUse::roughness, "rough", R"(\brough(ness)?$)", "grey"},
    {TextureUse::detailColor, "detail.*(albedo|diffuse|colou?r)", R"(\bdetail$)", "grey"},
    {TextureUse::noise, "noise|detail", R"(\bnoise$)", "grey"},
    {TextureUse::color, "albedo|base|diffuse|(?<!specular )colou?r|main",
     R"(\b(albedo|diff(use)?|(base)?colou?r|d|bc)$)", "checker"},
    {TextureUse::specular, R"(\bspec)", R"(\bspec(ular)?$)", "white"},
};

TextureUse firstUse(const QString& words, const char* UseRule::* pattern)
{
    const UseRule* rule = findIf(useRules, [&](const UseRule& it) { return says(words, it.*pattern); });
    return rule ? rule->use : TextureUse::unknown;
}

} // namespace

TextureUse useOfSlot(const std::string& name)
{
    return firstUse(wordsOfName(name), &UseRule::inSlot);
}

TextureUse useOfFile(const Path& file)
{
    static const QRegularExpression sizeOrKind(R"(( (\d+k?|k|gl|dx|open ?gl|direct ?x|map|tex(ture)?))+$)");
    return firstUse(wordsOfName(toUtf8(file.stem())).remove(sizeOrKind), &UseRule::endOfFile);
}

const char* neutralTexture(TextureUse use)
{
    const UseRule* rule = findIn(useRules, use, &UseRule::use);
    return rule ? rule->neutral : "white";
}

} // namespace psokiln
