#include "progress.h"

#include <chrono>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace psokiln::cli::progress {
namespace {

constexpr int lineWidth = 40;
bool isShowing = false;

} // namespace

Job::Observer observer()
{
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds patience(200); // Quick commands stay quiet.
    if (!isatty(fileno(stderr)))
        return {};
    return [shownFrom = Clock::now() + patience](std::string_view step, int percent) {
        isShowing = Clock::now() > shownFrom;
        if (isShowing)
            fmt::print(stderr, "\r{:{}}", fmt::format("{} {} %", step, percent), lineWidth);
    };
}

void erase()
{
    if (std::exchange(isShowing, false))
        fmt::print(stderr, "\r{:{}}\r", "", lineWidth);
}

} // namespace psokiln::cli::progress
