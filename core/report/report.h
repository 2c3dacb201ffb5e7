#pragma once

#include "model/archive.h"
#include "report/table.h"

#include <variant>

namespace psokiln {

/// What an operation found: sentences, tables and findings, in the order that they are read. It owns all that it needs,
/// so it can be rendered later and on any thread.
class Report {
public:
    struct Sentence {
        std::string text;
    };
    /// Text whose spacing matters, such as a shader's code.
    struct Listing {
        std::string text;
    };
    struct Picture {
        Blob png;
    };
    /// A value for programs, which people read in a sentence.
    struct Member {
        std::string key;
        Json value;
    };
    /// More parts, which are worked out only for the forms that have them.
    struct Section {
        std::function<void(Report&)> fill;
        std::string title;
        /// With a bar, whose length is from 0 to 1, the section can be folded away.
        std::optional<double> bar;
        std::string figure; ///< Stands beside the bar.
        bool isOpen = false;
    };
    using Part = std::variant<Sentence, Listing, Picture, Member, Table, Section>;

    explicit Report(std::string heading = {}) : title(std::move(heading)) {}

    /// An empty sentence is left out.
    void say(std::string sentence, Form forms = forPeople);
    template <typename First, typename... Rest>
        requires(!std::same_as<std::decay_t<First>, Form>)
    void say(fmt::format_string<First, Rest...> sentence, First&& first, Rest&&... rest)
    {
        say(fmt::format(sentence, std::forward<First>(first), std::forward<Rest>(rest)...));
    }
    void set(std::string key, Json value) { add(Member{std::move(key), std::move(value)}, forPrograms); }
    void add(Part part, Form forms = forPeople | forPrograms);
    /// Damage in an input makes any answer about it doubtful, so it becomes a complaint.
    void noteDamage(const Archive& input);

    /// Calls `visit` with each part that the form has. A table keeps only the columns that the form has.
    void forEachPart(Form form, const std::function<void(const Part&)>& visit) const;

    std::string title;
    /// There are errors, differences, conflicts or losses. The command line then exits with 1.
    bool foundSomething = false;
    /// About the inputs, and no part of the answer. Text and HTML start with them; a terminal gets them on stderr.
    std::vector<std::string> complaints;

private:
    std::vector<std::pair<Part, Form>> m_parts;
};

} // namespace psokiln
