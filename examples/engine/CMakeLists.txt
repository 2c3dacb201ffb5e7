cmake_minimum_required(VERSION 3.25)
project(engine-example LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
    find_package(psokiln 0.1 REQUIRED)
endif()

add_executable(engine-example main.cpp mapped_file.cpp)
target_link_libraries(engine-example PRIVATE psokiln::pso)
