# For another project's FetchContent or add_subdirectory. See docs/take-away.md.
cmake_minimum_required(VERSION 3.24)
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES all-major)
endif()
project(reductions LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

get_filename_component(steps ../../steps ABSOLUTE)
file(STRINGS "${steps}/shared/sources" sources)
list(TRANSFORM sources PREPEND "${steps}/")

add_library(reductions STATIC ${sources})
add_library(reductions::reductions ALIAS reductions)
set_target_properties(reductions PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(reductions PUBLIC "${steps}/shared")
target_link_libraries(reductions PUBLIC CUDA::cudart_static)
