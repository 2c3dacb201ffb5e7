#pragma once

#include <psokiln/pso/slot.h>

#include <string>

// Each function that gives a Result is [[nodiscard]]. PSO Kiln's own build marks the type itself, which would also
// change an engine's own uses of tl::expected.
#ifdef KILN_NODISCARD_RESULTS
namespace tl {
template <class T, class E> class [[nodiscard]] expected;
} // namespace tl
#endif
#include <tl/expected.hpp>

namespace psokiln::pso {

enum class ErrorCode : std::uint8_t {
    invalidArgument,
    invalidShader,
    damagedManifest,
    wrongTarget,
    missingComponent,
    extraComponent,
    componentMismatch,
    damagedArchive,
    newerVersion,
    notFound,
    unsupported,     ///< The device, or the library, cannot honour a part of the pipeline.
    driverFailed,    ///< The graphics API gave an error.
    foreignCache,    ///< The driver's cache is for another GPU or driver, or was made with other settings.
    compileRequired, ///< The driver's cache lacks the pipeline, and compiling is not allowed.
};

struct Error {
    ErrorCode code;
    std::string message;
    std::optional<Slot> slot; ///< The slot at fault, where there is one.
};

template <typename T = void> using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(ErrorCode code, std::string message, std::optional<Slot> slot = {})
{
    return tl::unexpected(Error{code, std::move(message), slot});
}

} // namespace psokiln::pso

/// Returns the error of a failed tl::expected from the calling function.
#define KILN_CHECK(...) \
    do { \
        if (auto kilnChecked = (__VA_ARGS__); !kilnChecked) \
            return tl::unexpected(std::move(kilnChecked.error())); \
    } while (false)

/// As KILN_CHECK, and on success moves the value into `target`: KILN_TRY(const auto size, readSize());
#define KILN_TRY(target, ...) KILN_TRY_WITH(KILN_JOIN(kilnTried, __COUNTER__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration
#define KILN_TRY_WITH(result, target, ...) \
    auto result = (__VA_ARGS__); \
    if (!result) \
        return tl::unexpected(std::move(result.error())); \
    target = std::move(*result)
// NOLINTEND(bugprone-macro-parentheses)
#define KILN_JOIN(a, b) KILN_JOIN_EXPANDED(a, b)
#define KILN_JOIN_EXPANDED(a, b) a##b
