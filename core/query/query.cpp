#include "query/query.h"

#include "base/caseless_text.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "pso/text.h"
#include "query/annotation_text.h"
#include "query/answerable.h"
#include "query/column.h"
#include "query/count_columns.h"
#include "query/labels.h"
#include "query/query_words.h"
#include "shader/compile/source_outline.h"
#include "state/field_listing.h"

#include <psokiln/pso/field_text.h>

#include <unordered_set>
#include <utility>

namespace psokiln {
namespace {

using Term = Query::Term;
using Test = Query::Test;

using Word = QueryWord;

/// Tests each distinct component of a slot once, however many pipelines share it.
Term onComponent(Slot slot, const std::function<bool(const Archive&, ComponentIndex)>& test)
{
    return [=](const Archive& archive) -> Test {
        return [&archive, slot, test, known = std::vector<std::optional<bool>>(archive.components.size() + 1)](
                   const Pipeline& pipeline) mutable {
            std::optional<bool>& holds = known[std::min(pipeline.components[slot], archive.components.size())];
            if (!holds)
                holds = test(archive, pipeline.components[slot]);
            return *holds;
        };
    };
}

Term onGroup(Slot slot, const std::function<bool(const State&)>& test)
{
    return onComponent(
        slot, [=](const Archive& archive, ComponentIndex component) { return test(archive.group(slot, component)); });
}

Term onPipeline(const std::function<bool(const Archive&, const Pipeline&)>& test)
{
    return [test](const Archive& archive) -> Test {
        return [&archive, test](const Pipeline& pipeline) { return test(archive, pipeline); };
    };
}

std::vector<Term> onEachGroup(const std::function<bool(const State&)>& test)
{
    std::vector<Term> terms;
    for (const Slot slot : pso::allSlots) {
        if (pso::holdsState(slot))
            terms.push_back(onGroup(slot, test));
    }
    return terms;
}

Term onColumn(const Column& column, const std::function<bool(const ColumnValue&)>& test)
{
    return [&column, test](const Archive& archive) -> Test {
        return
            [test, valueOf = ColumnReader(archive, column)](const Pipeline& it) mutable { return test(valueOf(it)); };
    };
}

Term anyOf(std::vector<Term> terms)
{
    return [terms = std::move(terms)](const Archive& archive) -> Test {
        const std::vector<Test> tests = mapped(terms, [&](const Term& term) { return term(archive); });
        return [tests](const Pipeline& pipeline) {
            return std::ranges::any_of(tests, [&](const Test& test) { return test(pipeline); });
        };
    };
}

Term negated(Term term)
{
    return [term = std::move(term)](const Archive& archive) -> Test { return std::not_fn(term(archive)); };
}

bool hasId(const Archive& archive, ComponentIndex component, const std::string& prefix)
{
    constexpr std::size_t digits = 16; // An engine's hash is longer, and its id is its start.
    return component != noComponent &&
           toString(archive.components[component].id).starts_with(std::string_view(prefix).substr(0, digits));
}

Result<Term> usesTerm(const Word& word)
{
    return [wanted = word.relation != "!=", prefix = pso::lowerCase(word.value),
            source = CaselessText(word.value)](const Archive& archive) -> Test {
        std::vector<bool> byId(archive.components.size());
        std::vector<bool> bySource(byId.size());
        for (ComponentIndex i = 0; i < byId.size(); ++i) {
            const auto origin = archive.provenance(i);
            byId[i] = hasId(archive, i, prefix);
            bySource[i] = origin && source.equals(origin->source);
        }
        return [=](const Pipeline& pipeline) {
            const auto isInSlot = [&](Slot slot) {
                const ComponentIndex each = pipeline.components[slot];
                const std::string* own = each == noComponent ? nullptr : pipeline.ownSource(slot);
                return each != noComponent && (byId[each] || (own ? source.equals(*own) : bySource[each]));
            };
            const auto isAttached = [&](ComponentIndex each) { return byId[each] || bySource[each]; };
            return wanted ==
                   (std::ranges::any_of(pso::allSlots, isInSlot) || std::ranges::any_of(pipeline.attached, isAttached));
        };
    };
}

Result<Term> propertyTerm(const Word& word, const Column& column)
{
    if (!column.choices.empty() && !std::ranges::count(column.choices, pso::lowerCase(word.value)))
        return fail(Code::invalidRequest, "\"{}\" is no {}. The values are: {}.", word.value, word.path,
                    fmt::join(column.choices, ", "));
    return onColumn(column, [word, wanted = CaselessText(word.value)](const ColumnValue& it) {
        return word.holds(!wanted.equals(it.text));
    });
}

/// A keyword that has a value goes by its name too.
Term keywordTerm(const Word& word)
{
    static const Column keywords{.keyOf = keywordsColumn().keyOf,
                                 .valueOf = [](const Archive& archive, const Pipeline& it) {
                                     return ColumnValue{joined(keywordsOf(archive, it), "\n")};
                                 }};
    return onColumn(keywords, [word, wanted = CaselessText(word.value)](const ColumnValue& it) {
        return word.holds(std::ranges::none_of(pso::split(it.text, '\n'), [&](std::string_view each) {
            return wanted.equals(each) || wanted.equals(nameOfDefine(each));
        }));
    });
}

Result<Term> countTerm(const Word& word, const Column& column)
{
    bool isNumber = false;
    const double wanted = QString::fromStdString(word.value).toDouble(&isNumber);
    if (!isNumber && (!word.isEquality() || !pso::equalIgnoringCase(word.value, "absent")))
        return fail(Code::invalidRequest, "{} takes a number, and \"{}\" is not one.", word.path, word.value);
    return onColumn(column, [=](const ColumnValue& it) {
        return isNumber ? it.number && word.holds(*it.number - wanted) : word.holds(it.text != "absent");
    });
}

Term extraTerm(const Word& word)
{
    const bool asksIfAbsent = word.isEquality() && pso::equalIgnoringCase(word.value, "absent");
    const auto matches = [=, path = CaselessText(word.path), wanted = CaselessText(word.value)](const State& group) {
        return std::ranges::any_of(listExtras(group), [&](const ListedField& extra) {
            const std::string& json = extra.value.text;
            if (!path.equals(extra.path) || asksIfAbsent)
                return path.equals(extra.path);
            if (word.isEquality())
                return word.holds(!wanted.equals(json) &&
                                  !(json.starts_with('"') && wanted.equals(json.substr(1, json.size() - 2))));
            return word.holds(std::strtod(json.c_str(), nullptr) - std::strtod(word.value.c_str(), nullptr));
        });
    };
    return [=](const Archive& archive) -> Test {
        return [test = anyOf(onEachGroup(matches))(archive), isInverted = asksIfAbsent && word.relation != "!="](
                   const Pipeline& pipeline) { return test(pipeline) != isInverted; };
    };
}

/// A format may be spelled for any API.
Result<std::vector<Value>> wantedValues(const Field& field, std::string_view text)
{
    std::vector<Value> values;
    for (std::size_t api = 0; api < pso::apiTraits.size(); ++api) {
        if (auto value = pso::parseValue(field, text, static_cast<Api>(api)))
            values.push_back(std::move(*value));
    }
    if (values.empty())
        return fail(Code::invalidRequest, pso::parseValue(field, text, Api()).error().message);
    return values;
}

Result<Term> fieldTerm(const Word& word)
{
    KILN_TRY(const Field* field, fieldEndingIn(word.path));
    const bool isNumber =
        field->type == FieldType::integer || field->type == FieldType::mask || field->type == FieldType::real;
    if (!word.isEquality() && !isNumber)
        return fail(Code::invalidRequest, "{} is not a number, so it takes only = and !=.", field->path);

    if (field == keywordsColumn().field)
        return propertyTerm(word, keywordsColumn());
    const std::string lower = pso::lowerCase(word.value);
    if (field->type == FieldType::component) {
        return onComponent(field->slot, [=](const Archive& archive, ComponentIndex component) {
            return word.holds(lower == "absent" || lower == "none" ? component != noComponent
                                                                   : !hasId(archive, component, lower));
        });
    }
    if (lower == "dynamic" || lower == "absent") {
        return onGroup(field->slot, [=](const State& group) {
            return word.holds(lower == "dynamic" ? !group.get(*field).dynamic : !group.get(*field).isAbsent());
        });
    }
    if (field->type == FieldType::text) {
        return onGroup(field->slot, [=, wanted = CaselessText(word.value)](const State& group) {
            return group.get(*field).isFixed() && word.holds(!wanted.equals(group.get(*field).text));
        });
    }
    KILN_TRY(const auto wanted, wantedValues(*field, word.value));
    return onGroup(field->slot, [=](const State& group) {
        const Value value = field->slot == Slot::limits ? Value::of(group.get(*field).bits) : group.get(*field);
        const auto number = [field](const Value& of) {
            return field->type == FieldType::real ? double{of.real()} : double(of.bits);
        };
        const auto isIt = [&](const Value& each) { // A pixel format may have two numbers.
            return value == each ||
                   (field->type == FieldType::format && pso::valueText(*field, value) == pso::valueText(*field, each));
        };
        return value.isFixed() &&
               word.holds(isNumber ? number(value) - number(wanted[0]) : std::ranges::none_of(wanted, isIt));
    });
}

/// A part of a tag will do, unless it is also the whole of another.
std::function<bool(const Tag&)> tagTest(const Archive& archive, std::string_view text, TagKind kind)
{
    const CaselessText wanted(text);
    auto isWhole = [kind, wanted](const Tag& tag) {
        return tag.kind == kind &&
               (wanted.equals(tag.text) || (!tag.version.empty() && wanted.equals(tag.text + ' ' + tag.version)));
    };
    if (kind == TagKind::application ||
        std::ranges::any_of(archive.knownTags, [&](const KnownTag& it) { return isWhole(*it.tag); }))
        return isWhole;
    return [kind, wanted](const Tag& tag) { return tag.kind == kind && wanted.isIn(tag.text); };
}

Term tagTerm(const Word& word, TagKind kind)
{
    return [word, kind](const Archive& archive) -> Test {
        return [word, isIt = tagTest(archive, word.value, kind)](const Pipeline& pipeline) {
            return word.holds(std::ranges::none_of(pipeline.tags(), [&](const auto& tag) { return isIt(*tag); }));
        };
    };
}

/// Holds unless every user of this kind that a pipeline has is among the excluded.
Term otherUserTerm(TagKind kind, const std::vector<std::string>& excluded)
{
    return [kind, excluded](const Archive& archive) -> Test {
        std::vector<std::function<bool(const Tag&)>> tests(excluded.size());
        std::ranges::transform(excluded, tests.begin(), [&](const auto& text) { return tagTest(archive, text, kind); });
        return [kind, tests](const Pipeline& pipeline) {
            const auto isUser = [&](const auto& tag) { return tag->kind == kind; };
            const auto isOtherUser = [&](const auto& tag) {
                return isUser(tag) && std::ranges::none_of(tests, [&](const auto& test) { return test(*tag); });
            };
            return std::ranges::none_of(pipeline.tags(), isUser) || std::ranges::any_of(pipeline.tags(), isOtherUser);
        };
    };
}

/// For a word that rules out one of a pipeline's users. Its shader types are no users, but its parts.
std::optional<TagKind> kindExcludedBy(const Word& word)
{
    const bool isNegated = word.path.starts_with('!');
    const auto kind = kindNamed(tagKinds, pso::lowerCase(word.path.substr(isNegated)));
    const bool excludes = word.isEquality() && !word.value.empty() && isNegated != (word.relation == "!=");
    return kind != TagKind::shaderType && excludes ? kind : std::nullopt;
}

Result<Term> measureTerm(const Word& word, MeasureKind kind)
{
    const auto wanted = parseMeasure(kind, word.value);
    if (!wanted)
        return fail(Code::invalidRequest, "{} takes a {}, and \"{}\" is not one.", word.path,
                    kind == MeasureKind::lastUsed      ? "date such as 2025-07-21"
                    : kind == MeasureKind::compileTime ? "number"
                                                       : "whole number",
                    word.value);
    return onPipeline([word, kind, range = *wanted](const Archive&, const Pipeline& pipeline) {
        const auto measured = pipeline.measure(kind);
        return measured && word.holds(*measured < range.first ? -1 : *measured > range.second);
    });
}

Term nameTerm(std::string_view part)
{
    return onPipeline(
        [wanted = CaselessText(part)](const Archive&, const Pipeline& it) { return wanted.isIn(it.name); });
}

/// Looks through all that a pipeline is shown with: names, tags, shaders, ids, summaries, values, extras and errors.
Term textTerm(const Word& word)
{
    constexpr std::size_t shortestId = 4;
    const CaselessText wanted(word.value);
    std::vector<Term> terms = onEachGroup([wanted](const State& group) {
        return std::ranges::any_of(group.values(),
                                   [&](const auto& entry) {
                                       const Field* field = pso::findField(entry.id);
                                       return field && wanted.isIn(pso::valueLabel(*field, entry.value));
                                   }) ||
               std::ranges::any_of(group.extras(),
                                   [&](const pso::Extra& it) { return wanted.isIn(it.path) || wanted.isIn(it.json); });
    });
    terms.push_back(onPipeline([wanted](const Archive&, const Pipeline& it) {
        return wanted.isIn(it.name) ||
               std::ranges::any_of(it.defines(), std::bind_front(&CaselessText::isIn, &wanted)) ||
               std::ranges::any_of(it.tags(), [&](const auto& tag) { return wanted.isIn(tag->text); });
    }));
    for (const Slot slot : pso::allSlots) {
        terms.push_back(
            onComponent(slot, [wanted, id = pso::lowerCase(word.value)](const Archive& archive, ComponentIndex it) {
                return it != noComponent &&
                       ((id.size() >= shortestId && hasId(archive, it, id)) || wanted.isIn(debugNameOf(archive, it)));
            }));
        const Term bySource = onComponent(slot, [wanted](const Archive& archive, ComponentIndex it) {
            return it != noComponent && wanted.isIn(archive.provenance(it).value_or(Provenance()).source);
        });
        terms.emplace_back([wanted, slot, bySource](const Archive& archive) -> Test {
            return [wanted, slot, shared = bySource(archive)](const Pipeline& it) {
                const std::string* own = it.ownSource(slot);
                return own ? wanted.isIn(*own) : shared(it);
            };
        });
    }
    terms.emplace_back([wanted](const Archive& archive) -> Test { // A finding may name a record that is gone.
        std::unordered_set<std::string_view> affected;
        for (const Finding& finding : archive.findings) {
            if (finding.severity() == Severity::error && wanted.isIn(finding.message))
                affected.insert(finding.pipelines.begin(), finding.pipelines.end());
        }
        return [affected](const Pipeline& it) { return !affected.empty() && affected.contains(it.name); };
    });
    for (const Column& column : propertyColumns()) {
        if (column.name != "name" && column.name != "base" && column.name != "family" && column.name != "origin" &&
            column.name != "drawn")
            terms.push_back(onColumn(column, [wanted](const ColumnValue& it) { return wanted.isIn(it.label); }));
    }
    return [word, any = anyOf(std::move(terms))](const Archive& archive) -> Test {
        return [word, test = any(archive)](const Pipeline& pipeline) { return word.holds(!test(pipeline)); };
    };
}

Result<Term> termFor(const Word& word)
{
    if (word.relation.empty())
        return nameTerm(word.value);
    if (word.path.starts_with('!') && !word.path.starts_with("!!"))
        return termFor({word.path.substr(1), word.relation, word.value}).map(negated);
    const bool isOrder = word.relation == "<" || word.relation == ">" || word.relation == "<=" || word.relation == ">=";
    if (word.path.empty() || word.value.empty() || !(isOrder || word.isEquality()))
        return fail(Code::invalidRequest, "\"{}{}{}\" needs a field, one of = != < <= > >=, and a value.", word.path,
                    word.relation, word.value);
    const std::string path = pso::lowerCase(word.path);
    if (const auto measure = kindNamed(measureKinds, path))
        return measureTerm(word, *measure);
    if (const auto tag = kindNamed(tagKinds, path); tag && !isOrder)
        return tagTerm(word, *tag);
    if (const Column* count = findCountColumn(path))
        return countTerm(word, *count);
    if (isOrder || path.starts_with("extra."))
        return path.starts_with("extra.") ? extraTerm(word) : fieldTerm(word);
    if (path == "uses")
        return usesTerm(word);
    if (path == "text")
        return textTerm(word);
    if (path == "keyword")
        return keywordTerm(word);
    const auto column = std::ranges::find(propertyColumns(), path, &Column::name);
    return column == propertyColumns().end() ? fieldTerm(word) : propertyTerm(word, *column);
}

} // namespace

Result<Query> Query::parse(std::string_view text, SharedWithExcluded shared)
{
    KILN_TRY(const auto words, splitWords(text));
    Query query;
    std::map<TagKind, std::vector<std::string>> excluded;
    for (const Word& word : words) {
        if (const auto kind = kindExcludedBy(word); kind && shared == SharedWithExcluded::holds) {
            excluded[*kind].push_back(word.value);
        } else if (!word.value.empty() || !word.relation.empty()) {
            KILN_TRY(query.m_terms.emplace_back(), termFor(word));
        }
        if (!word.relation.empty() && !pso::equalIgnoringCase(word.value, "absent"))
            query.m_paths.push_back(word.path.substr(word.path.starts_with('!')));
    }
    for (const auto& [kind, texts] : excluded)
        query.m_terms.push_back(otherUserTerm(kind, texts));
    return query;
}

Result<std::vector<PipelineIndex>> Query::select(const Archive& archive, std::string_view text,
                                                 SharedWithExcluded shared)
{
    KILN_TRY(const Query query, parse(text, shared));
    for (const std::string& path : query.m_paths)
        KILN_CHECK(requireAnswerable(archive, path));
    return query.run(archive);
}

Query Query::ofName(std::string_view part)
{
    Query query;
    query.m_terms.push_back(nameTerm(part));
    return query;
}

std::vector<PipelineIndex> Query::run(const Archive& archive) const
{
    std::vector<std::uint8_t> holds(archive.size(), true);
    Job uncancellable;
    std::ignore = forEachInParallel(m_terms.empty() ? 0 : blockCount(archive.size()), {}, uncancellable, [&] {
        std::vector<Test> tests = mapped(m_terms, [&](const Term& term) { return term(archive); });
        return [&, tests = std::move(tests)](std::size_t number) {
            const Block block = Block::of(number, archive.size());
            for (std::size_t i = block.first; i < block.end; ++i)
                holds[i] = std::ranges::all_of(tests, [&](const Test& test) { return test(archive[i]); });
        };
    });
    return indexesWhere(holds.size(), [&](PipelineIndex i) { return holds[i]; });
}

} // namespace psokiln
