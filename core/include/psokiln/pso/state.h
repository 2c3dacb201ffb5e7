#pragma once

#include <psokiln/pso/bytes.h>
#include <psokiln/pso/error.h>
#include <psokiln/pso/fields.h>

#include <bit>

namespace psokiln::pso {

/// A field's value. It is absent if it is neither stored nor dynamic.
struct Value {
    bool stored = false;
    bool dynamic = false; ///< Set at draw time. What is stored beside that is a placeholder.
    std::uint32_t bits = 0;
    std::string text;

    static Value of(std::uint32_t bits) { return {.stored = true, .bits = bits}; }
    /// An API numbers its values in its own way. Use valueFromApi().
    template <typename Enum>
        requires std::is_enum_v<Enum>
    static Value of(Enum) = delete;
    static Value ofReal(float real) { return of(std::bit_cast<std::uint32_t>(real)); }
    static Value ofText(std::string text) { return {.stored = true, .text = std::move(text)}; }

    bool isAbsent() const { return !stored && !dynamic; }
    bool isFixed() const { return stored && !dynamic; }
    float real() const { return std::bit_cast<float>(bits); }

    bool operator==(const Value&) const = default;
};

/// The field's value for one of an API's own numbers, such as VK_COMPARE_OP_LESS or a float's bits.
Value valueFromApi(const Field& field, Api api, std::uint32_t number);
/// The API's number for a value's bits. Nothing if the API has no such value.
std::optional<std::uint32_t> numberInApi(const Field& field, Api api, std::uint32_t bits);

/// Values by field, in order of id. Ids that this version does not know are kept.
class FieldValues {
public:
    struct Entry {
        FieldId id;
        Value value;
        bool operator==(const Entry&) const = default;
    };

    const Value* find(FieldId id) const;
    void set(FieldId id, Value value);
    void erase(FieldId id);

    bool empty() const { return m_entries.empty(); }
    std::size_t size() const { return m_entries.size(); }
    auto begin() const { return m_entries.begin(); }
    auto end() const { return m_entries.end(); }

    std::size_t encodedSize() const;
    void encode(ByteWriter& out) const;
    static std::optional<FieldValues> decode(ByteReader& in);

    bool operator==(const FieldValues&) const = default;

private:
    std::vector<Entry> m_entries;
};

/// Something that a source file held and the field table has no row for.
struct Extra {
    std::string path; ///< The source's own path, without the "extra." that it is shown under.
    std::string json;
    bool operator==(const Extra&) const = default;
};

/// One group of state, such as a pipeline's blend settings. Its encoding is the component's bytes.
class State {
public:
    State() = default;
    explicit State(Slot slot) : m_slot(slot) {}

    /// The blend, rasterizer or depth-stencil group with D3D12's defaults, for `targets` colour targets.
    static State defaults(Slot slot, Api api, int targets = maxTargets);

    Slot slot() const { return m_slot; }
    bool empty() const { return m_values.empty() && m_extras.empty(); }

    const Value& get(const Field& field) const;
    void set(const Field& field, Value value);
    const FieldValues& values() const { return m_values; }

    std::span<const Extra> extras() const { return m_extras; }
    const Extra* findExtra(std::string_view path) const;
    void setExtra(Extra extra);
    void eraseExtra(std::string_view path);

    std::size_t encodedSize() const;
    void encodeInto(std::span<std::uint8_t> out) const; ///< `out` has encodedSize() bytes.
    Blob encode() const;
    [[nodiscard]] static Result<State> decode(Bytes bytes);

    bool operator==(const State&) const = default;

private:
    Slot m_slot = Slot::options;
    FieldValues m_values;
    std::vector<Extra> m_extras; // In order of path.
};

} // namespace psokiln::pso
