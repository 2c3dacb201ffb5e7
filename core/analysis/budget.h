#pragma once

#include "model/archive.h"

namespace psokiln {

/// "pipelines=400", "bytes=2MiB", "ps.vgprs=64" or "pipelines=+5%".
struct Limit {
    std::string what;   ///< "pipelines", "bytes" or a column.
    std::string amount; ///< As it was typed.

    struct Amount {
        double number = 0;
        bool isGrowth = false; ///< It has a plus or a per cent sign, so it needs an earlier archive.
        bool isPercent = false;
    };

    static Result<Limit> parse(std::string_view assignment);
    Result<Amount> parsedAmount() const;
    bool operator==(const Limit&) const = default;
};

struct Budget {
    std::string where;   ///< A query. Empty for all pipelines.
    std::string against; ///< An earlier archive. With one, every limit is on growth.
    std::vector<Limit> limits;
    std::string note;

    bool operator==(const Budget&) const = default;
};

/// A limit held against an archive.
struct Spending {
    double spent = 0;             ///< For a column, the value of the pipeline that is worst off.
    std::optional<double> before; ///< What that was, where the limit is on growth.
    double allowed = 0;
    bool isOver = false;
    bool isFloor = false;                 ///< More is better, so it may not fall below what is allowed.
    std::string message;                  ///< What it comes to and, if that is too much, what is largest or what grew.
    std::vector<PipelineIndex> pipelines; ///< Those to look at: the ones past the limit, or else the new ones.
};

/// With `earlier`, the limit is on growth. Fails if it cannot be measured.
Result<Spending> measureLimit(const Limit& limit, const std::string& where, const Archive& archive,
                              const Archive* earlier);

/// "1.5 MiB" for bytes, and otherwise the number.
std::string amountText(const Limit& limit, double amount);

} // namespace psokiln
