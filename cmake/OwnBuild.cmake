# Options, warnings and folders for PSO Kiln's own build. A project that takes it in gets none of this.
option(KILN_TOOLS "Build the programs. Without them there are only the libraries for engines, which need no Qt" ON)
option(KILN_WINDOW "Build the window as well as the command line" ON)
set(KILN_SANITIZE "" CACHE STRING "What to pass to -fsanitize=: address,undefined, or thread")
option(KILN_UNITY "Compile sources in batches, which is much faster from scratch" ON)
option(KILN_FUZZ "Build psokiln-fuzz, which needs Clang" OFF)
set(KILN_WATCH_FOLDERS CONFIGURE_DEPENDS) # Every build then looks for new sources, which a game's has no need to.

# These lead from the programs to the sample and to the layer, in the build folder and once installed.
if(WIN32)
    enable_language(RC)
    set(CMAKE_INSTALL_BINDIR .) # The programs are the first thing in the zip.
    set(CMAKE_INSTALL_DOCDIR .)
    set(KILN_SAMPLE sample)
    set(KILN_LAYER .)
else()
    set(KILN_SAMPLE ../share/psokiln/sample)
    set(KILN_LAYER ../lib/psokiln)
endif()
include(CTest)
include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON CACHE BOOL "Treat warnings as errors")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(MSVC)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:/W4>")
else()
    # Members left out of an initializer take their defaults on purpose.
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wno-missing-field-initializers>")
    # At -O3, g++ 12 reports overflows inside std::string and std::vector that cannot happen.
    string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER 13)
    add_compile_options(-Wno-maybe-uninitialized) # It says so of an empty std::optional that is destroyed.
endif()
if(WIN32)
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
    # As much stack as on Linux, which the limits on nesting count on.
    add_link_options($<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
endif()

if(KILN_SANITIZE)
    add_compile_options(-fsanitize=${KILN_SANITIZE} -fno-sanitize-recover=all -g1 -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${KILN_SANITIZE})
endif()
if(KILN_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

add_compile_definitions(QT_NO_KEYWORDS KILN_NODISCARD_RESULTS KILN_VERSION="${PROJECT_VERSION}"
    QT_DEPRECATED_WARNINGS_SINCE=0x060400) # What replaces the rest may be missing from Qt 6.4.
