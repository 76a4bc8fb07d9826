# For find_package(reductions). `make install` puts this file in lib/cmake/reductions.
include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit)

if(NOT TARGET reductions::reductions)
    get_filename_component(reductions_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    add_library(reductions::reductions STATIC IMPORTED)
    set_target_properties(reductions::reductions PROPERTIES
        IMPORTED_LOCATION "${reductions_PREFIX}/lib/libreductions.a"
        INTERFACE_INCLUDE_DIRECTORIES "${reductions_PREFIX}/include"
        INTERFACE_LINK_LIBRARIES "CUDA::cudart_static;stdc++;m")
endif()
