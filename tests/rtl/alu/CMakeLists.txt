find_library(MPFR_LIBRARY mpfr REQUIRED)

# The combiner's driver and oracle, optimized, unlike the test bodies.
add_library(combiner_rig STATIC rig/combiner.cpp rig/oracle.cpp rig/stimulus.cpp)
target_link_libraries(combiner_rig PUBLIC wormfold_hardware PRIVATE rtl_rig fmt::fmt ${MPFR_LIBRARY})

wormfold_tests(combiner_tests combiner_rig)
