#pragma once

#include "base/codes.h"

#include <psokiln/pso/error.h>

#include <fmt/format.h>
#include <vector>

namespace psokiln {

/// Why an operation failed.
struct Error {
    Code code;
    std::string message;
    std::vector<std::string> affected; ///< The names of what it is about, where the message lists only some.
    std::string advice;                ///< Replaces the code's usual next step.

    std::string_view nextStep() const { return advice.empty() ? info(code).nextStep : advice; }
};

template <typename T = void> using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(Code code, std::string message)
{
    return tl::unexpected(Error{code, std::move(message)});
}

template <typename First, typename... Rest>
tl::unexpected<Error> fail(Code code, fmt::format_string<First, Rest...> message, First&& first, Rest&&... rest)
{
    return fail(code, fmt::format(message, std::forward<First>(first), std::forward<Rest>(rest)...));
}

inline tl::unexpected<Error> withAdvice(tl::unexpected<Error> failure, std::string advice)
{
    failure.value().advice = std::move(advice);
    return failure;
}

/// A result of core/pso, with its error under `code`.
template <typename T> Result<T> orFail(pso::Result<T> result, Code code)
{
    return std::move(result).map_error([code](pso::Error error) { return Error{code, std::move(error.message)}; });
}

/// The same result, with `context` before an error's message.
template <typename T> Result<T> inContext(Result<T> result, std::string_view context)
{
    if (!result)
        result.error().message.insert(0, std::string(context).append(": "));
    return result;
}

} // namespace psokiln
